// The placeholders, pre-pullers and timed jobs that `size --out` writes. They name their pool by its label.
#include <algorithm>

#include <fmt/format.h>

#include "analysis/import/site.hpp"
#include "io/text.hpp"

namespace analysis::importing {
namespace {

std::string pool_selected_by(const Setting& object) {
  return object["spec"]["template"]["spec"]["nodeSelector"]["spawncast.io/pool"].text();
}

// Of a line such as `49 8 * * 1,3`. Nothing for any other form.
models::Names moments_of(const std::string& cron) {
  const models::Names fields = io::split(cron, ' ');
  const auto number = [](const std::string& text, int most) {
    const double value = io::to_number(text).value_or(-1);
    return value >= 0 && value <= most ? static_cast<int>(value) : -1;
  };
  if (fields.size() != 5 || fields[2] != "*" || fields[3] != "*" || number(fields[0], 59) < 0 ||
      number(fields[1], 23) < 0)
    return {};
  models::Names moments;
  for (const std::string& day : io::split(fields[4], ',')) {
    if (number(day, 7) < 0) return {};
    moments.push_back(models::Moment::clock_text(sim::days(number(day, 7) - 1) + sim::hours(number(fields[1], 23)) +
                                                 sim::minutes(number(fields[0], 59))));
  }
  return moments;
}

io::Node written_schedule(const Timed& timed, int most) {
  io::Node schedule;
  for (const auto& [moment, count] : timed) schedule.set(moment, written(std::min(count, most)));
  return schedule;
}

}  // namespace

bool read_placeholder_deployment(const Setting& object, Site& site) {
  const Setting pod = object["spec"]["template"]["spec"];
  if (pool_selected_by(object).empty() || !pod["priorityClassName"].text().ends_with("placeholder") ||
      pod["containers"].items().empty())
    return false;
  WarmUp& warm_up = site.warm_ups[pool_selected_by(object)];
  warm_up.deployment = object["metadata"]["name"].text();
  warm_up.placeholders = object["spec"]["replicas"].count().value_or(1);
  warm_up.placeholder.resources = read_resources(pod["containers"].items().front()["resources"]);
  return true;
}

void read_daemon_set(const Setting& object, Site& site) {
  if (pool_selected_by(object).empty() || !object["metadata"]["name"].text().starts_with("pre-puller"))
    return site.skip("DaemonSet", "`kubectl get pods -A -o yaml` shows what they take of a node");
  site.warm_ups[pool_selected_by(object)].pre_pulls = true;
}

void read_cron_job(const Setting& object, Site& site) {
  const Setting start = object["metadata"]["annotations"]["spawncast.io/run-start"];
  const models::Names moments = moments_of(object["spec"]["schedule"].text());
  const std::vector<Setting> containers =
      object["spec"]["jobTemplate"]["spec"]["template"]["spec"]["containers"].items();
  Timed* timed = nullptr;
  std::optional<double> count;
  if (!start.given() || moments.empty() || containers.empty())
    return site.skip("CronJob", "if one warms a pool, give its times as a schedule");
  for (const Setting& word : containers.front()["command"].items()) {
    if (word.text().starts_with("deployment/")) timed = &site.scalings[word.text().substr(word.text().find('/') + 1)];
    if (word.text().starts_with("--replicas=")) count = io::to_number(word.text().substr(word.text().find('=') + 1));
  }
  for (const Setting& variable : containers.front()["env"].items()) {
    if (variable["name"].text() == "POOL") timed = &site.minimums[variable["value"].text()];
    if (variable["name"].text() == "NODES") count = variable["value"].number();
  }
  if (timed == nullptr || !count || *count < 0 || *count > 20000)
    object.fail("a warm-up job no longer says what it scales, or to how many");
  for (const std::string& moment : moments) (*timed)[moment] = static_cast<int>(*count);
  site.draft.set("run.start", start.text());
  if (object["spec"]["timeZone"].given()) site.draft.set("run.time_zone", object["spec"]["timeZone"].text());
}

void write_warm_ups(Site& site, const std::vector<Pool>& pools) {
  constexpr double whole_node = 0.9;
  for (const Pool& pool : pools) {
    const std::string key = "cluster.pools." + pool.name;
    const WarmUp& warm_up = site.warm_ups[pool.group];
    if (const Timed& minimums = site.minimums[pool.group]; !minimums.empty()) {
      site.draft.add(key, "schedule", written_schedule(minimums, pool.max));
      site.draft.add(key, "schedule_resizes", "true");
    }
    if (warm_up.pre_pulls) site.draft.add(key, "pre_pull", "true");
    if (warm_up.deployment.empty()) continue;
    io::Node entry;
    entry.set("count", written(warm_up.placeholders));
    if (warm_up.placeholder.resources.requests().memory() >= pool.room.memory() * whole_node) {
      entry.set("fills", io::Node::scalar(pool.name));
    } else {
      add_resources(entry, warm_up.placeholder.resources);
      entry.set("pools", written(std::vector{pool.name}));
    }
    if (const Timed& timed = site.scalings[warm_up.deployment]; !timed.empty())
      entry.set("schedule", written_schedule(timed, 20000));
    site.draft.set("autoscaling.placeholders.warm-" + pool.name, entry);
  }
}

}  // namespace analysis::importing
