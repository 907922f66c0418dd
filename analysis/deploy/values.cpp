#include "analysis/deploy/values.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/emitter.h>

#include "io/text.hpp"
#include "models/world/month.hpp"

namespace analysis::deploy {
namespace {

bool goes_by_clock(const models::Scenario& scenario) {
  return scenario.run.has_start || models::MonthPlan(scenario).cycle > sim::days(1);
}

// Written as `key`, or as kubectl has it: `key=value:Effect`.
struct Taint {
  explicit Taint(const std::string& text) : key(text.substr(0, text.find_first_of("=:"))) {
    const size_t colon = text.find(':');
    if (colon != std::string::npos) effect = text.substr(colon + 1);
    if (key.size() < std::min(colon, text.size())) value = text.substr(0, colon).substr(key.size() + 1);
  }
  std::string key;
  std::string value = "true";
  std::string effect = "NoSchedule";
};

}  // namespace

std::string quoted(const std::string& text) {
  YAML::Emitter out;
  out << YAML::DoubleQuoted << text;
  return out.c_str();
}

std::string name_of_pool(const Study& study, size_t pool) {
  // AKS is the strictest: twelve letters and digits.
  const bool azure = study.scenario.cluster.prices.provider == "azure";
  const size_t longest = azure ? 12 : 30;
  std::set<std::string> taken;
  std::string name;
  for (size_t index = 0; index <= pool; ++index) {
    name.clear();
    for (const char c : io::lower(study.scenario.cluster.pools[index].name)) {
      const bool plain = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
      if (plain || (!azure && !name.empty() && name.back() != '-')) name += plain ? c : '-';
    }
    if (name.empty() || name.front() <= '9') name.insert(0, "pool");
    name.resize(std::min(name.size(), longest));
    if (name.back() == '-') name.pop_back();
    if (taken.contains(name)) name = name.substr(0, longest - 4) + std::to_string(index + 1);
    taken.insert(name);
  }
  return name;
}

int time_slices_of(const Study& study, size_t pool) {
  const io::Node slices =
      study.parameters.value_at({"cluster", "pools", study.scenario.cluster.pools[pool].name, "time_slices"});
  return static_cast<int>(io::to_number(slices.text).value_or(1));
}

list tolerations_for(const models::ClusterConfig& cluster, size_t pool) {
  list keys;
  for (const std::string& taint : cluster.pools[pool].taints)
    keys.emplace_back(object{{"key", quoted(Taint(taint).key)}});
  if (cluster.prices.provider == "azure" && cluster.pools[pool].spot.share > 0)
    keys.emplace_back(object{{"key", "kubernetes.azure.com/scalesetpriority"}});
  return keys;
}

object pool_values(const Study& study, size_t pool) {
  const models::ClusterConfig& cluster = study.scenario.cluster;
  const models::PoolConfig& config = cluster.pools[pool];
  const models::Machine& machine = config.machine;
  const std::string name = name_of_pool(study, pool);
  list labels{object{{"key", quoted("spawncast.io/pool")}, {"value", quoted(name)}}};
  models::Names label_words{"spawncast.io/pool=" + name};
  auto own_labels = config.labels;
  const auto mig = std::ranges::find(config.labels, "mig", &std::pair<std::string, std::string>::first);
  // GKE shares GPUs itself. Elsewhere NVIDIA's GPU Operator does, as these labels tell it to.
  const bool by_operator = study.parameters.resolved["cluster"]["preset"].text != "gke";
  const int slices = time_slices_of(study, pool);
  if (by_operator && slices > 1)
    own_labels.emplace_back("nvidia.com/device-plugin.config", fmt::format("slices-{}", slices));
  if (by_operator && mig != config.labels.end()) own_labels.emplace_back("nvidia.com/mig.config", "all-" + mig->second);
  for (const auto& [key, value] : own_labels) {
    labels.emplace_back(object{{"key", quoted(key)}, {"value", quoted(value)}});
    label_words.push_back(fmt::format("{}={}", key, value));
  }
  list taints;
  models::Names taint_words;
  for (const std::string& text : config.taints) {
    const Taint taint(text);
    taints.emplace_back(
        object{{"key", quoted(taint.key)}, {"value", quoted(taint.value)}, {"effect", quoted(taint.effect)}});
    taint_words.push_back(fmt::format("{}={}:{}", taint.key, taint.value, taint.effect));
  }
  const list tolerated = tolerations_for(cluster, pool);
  const auto word = [](const models::Names& parts) { return io::shell_words({fmt::to_string(fmt::join(parts, ","))}); };
  const std::string model =
      machine.gpu_model == "l4" || machine.gpu_model.starts_with('h') ? "nvidia-" : "nvidia-tesla-";
  models::Names accelerator{"type=" + model + machine.gpu_model, fmt::format("count={}", machine.gpus),
                            "gpu-driver-version=default"};
  if (mig != config.labels.end()) accelerator.push_back("gpu-partition-size=" + mig->second);
  if (slices > 1)
    accelerator.push_back(fmt::format("gpu-sharing-strategy=time-sharing,max-shared-clients-per-gpu={}", slices));
  return {{"name", name},
          {"type", machine.type.empty() ? "REPLACE-WITH-TYPE" : machine.type},
          {"min", std::to_string(config.min)},
          {"max", std::to_string(config.max)},
          {"beyond_min_cpus", fmt::format("{:.0f}", (config.max - config.min) * machine.cpu.value)},
          {"autoscaled", config.max > config.min},
          {"disk", fmt::format("{:.0f}", std::ceil(config.disk / sim::gibibytes(1)))},
          {"spot", config.spot.share >= 1},
          {"labels", labels},
          {"label_list", word(label_words)},
          {"label_words", io::shell_words(label_words)},
          {"taints", taints},
          {"tainted", !taints.empty()},
          {"taint_list", word(taint_words)},
          {"has_gpus", machine.gpus > 0},
          {"tolerated", tolerated},
          {"tolerates", !tolerated.empty()},
          {"accelerator", word(accelerator)}};
}

sim::Duration start_of_run(const models::Scenario& scenario) {
  return goes_by_clock(scenario) ? scenario.run.week_time : sim::hours(9);
}

list cron_jobs(const models::Scenario& scenario, const models::Schedule& schedule, const models::PoolConfig& pool,
               int otherwise, const object& common) {
  constexpr int day = 24 * 60;
  const models::MonthPlan plan(scenario);
  const sim::Duration start = start_of_run(scenario);
  // The load of one day comes on each working day, or on every day if it fills the month.
  const int days = plan.cycle > sim::days(1) ? 1 : plan.idle() > sim::days(1) ? 5 : 7;
  const sim::Duration first_day{days > 1 ? std::fmod(start.value, sim::days(1).value) : start.value};
  std::map<std::pair<int, int>, std::set<int>> jobs;  // by minute of the day and count: days from Sunday
  const auto add = [&](sim::Duration time, int count) {
    const int minute = (static_cast<int>(std::floor(time / sim::minutes(1))) % (7 * day) + 7 * day) % (7 * day);
    jobs[{minute % day, count}].insert((minute / day + 1) % 7);
  };
  const auto add_daily = [&](sim::Duration time, int count) {
    for (int index = 0; index < days; ++index) add(first_day + sim::days(index) + time, count);
  };
  const sim::Duration lead = pool.lead.value_or(models::lead_time(
      scenario.cluster, &pool - scenario.cluster.pools.data(), otherwise, scenario.images, pool.pre_pulled));
  bool at_start = false;
  bool once = false;
  for (const auto& [moment, count] : schedule) {
    for (const sim::Duration time : moment.times()) {
      once |= !moment.repeats();
      at_start |= !moment.repeats() && time.value == 0;
      moment.repeats() ? add(time, count) : add_daily(time.value == 0 ? lead * -1 : time, count);
    }
  }
  if (once && !at_start && otherwise != schedule.back().second) add_daily(lead * -1, otherwise);
  list all;
  for (const auto& [job, on_days] : jobs) {
    object values = common;
    values.insert({{"cron", fmt::format("{} {} * * {}", job.first % 60, job.first / 60, fmt::join(on_days, ","))},
                   {"at", fmt::format("{:02}{:02}", job.first / 60, job.first % 60)},
                   {"count", std::to_string(job.second)}});
    all.emplace_back(values);
  }
  return all;
}

}  // namespace analysis::deploy
