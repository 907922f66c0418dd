#include "analysis/deploy/deploy.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/deploy/values.hpp"
#include "io/text.hpp"
#include "models/world/month.hpp"

namespace analysis {
namespace {

using deploy::list;
using deploy::object;
using models::Resource;

class Files {
 public:
  explicit Files(const Study& designed) : study_(designed), scenario_(designed.scenario), cluster_(scenario_.cluster) {
    const std::string preset = designed.parameters.resolved["cluster"]["preset"].text;
    const std::string& provider = cluster_.prices.provider;
    form = preset == "bare-metal" || std::ranges::all_of(cluster_.pools, &models::PoolConfig::owned) ? ""
           : preset.starts_with("rosa")                                                              ? "rosa"
                                                                                                     : preset;
    const std::string region =
        cluster_.prices.region.empty() ? models::provider_facts(provider)["region"].text : cluster_.prices.region;
    const sim::Duration delay = scenario_.autoscaling.karpenter.consolidate_after;
    values = {{form, true},
              {"karpenter", scenario_.autoscaling.kind == models::AutoscalingConfig::Kind::karpenter},
              {"region", deploy::quoted(region)},
              {"region_word", io::shell_words({region})},
              {"time_zone", scenario_.run.time_zone.empty() ? "UTC" : scenario_.run.time_zone},
              {"start", models::Moment::clock_text(deploy::start_of_run(scenario_))},
              {"start_assumed", !scenario_.run.has_start && models::MonthPlan(scenario_).cycle <= sim::days(1)},
              {"gpu_namespace", form == "openshift" || form == "rosa" || preset == "bare-metal" ? "nvidia-gpu-operator"
                                                                                                : "gpu-operator"},
              {"gpu_policy", form == "openshift" || form == "rosa" || preset == "bare-metal" ? "gpu-cluster-policy"
                                                                                             : "cluster-policy"},
              {"consolidation",
               scenario_.autoscaling.karpenter.consolidation == models::KarpenterConfig::Consolidation::when_empty
                   ? "WhenEmpty"
                   : "WhenEmptyOrUnderutilized"},
              {"consolidate_after", delay.is_finite() ? fmt::format("{:.0f}s", delay.value) : "Never"},
              {"masters", std::to_string(cluster_.control_plane.count)},
              {"master_type", cluster_.control_plane.machine.type}};
    for (size_t pool = 0; pool < cluster_.pools.size(); ++pool) add_pool(pool, region);
    for (const models::PlaceholderConfig& placeholder : scenario_.autoscaling.placeholders)
      add_placeholders(placeholder);
    for (const auto& [key, items] : lists_) values.insert({{key, items}, {"has_" + key, !items.empty()}});
  }

  bool has(const std::string& key) const { return lists_.contains(key) && !lists_.at(key).empty(); }

  std::string form;  // the provider's, for node pools
  object values;

 private:
  // Where disks tie users to zones, each zone needs a group of its own. Where zones are not named, the design takes it
  // that every disk is near every node, which one zone makes true.
  void add_groups(const object& pool, const models::PoolConfig& config, const std::string& region,
                  const std::function<int(int)>& share) {
    const bool has_disks =
        scenario_.platform.pod.home == models::NotebookPodConfig::Home::volume && !cluster_.volumes.spans_zones;
    const bool spreads = cluster_.volumes.ties_users || !has_disks;
    const auto zones = static_cast<int>(spreads ? config.zones.size() : 1);
    list names;
    models::Names words;
    for (int index = 0; index < zones; ++index) {
      const std::string& zone = cluster_.zones[config.zones[index]];
      const std::string number = std::to_string(config.zones[index] + 1);
      words.push_back(form == "aks"     ? number
                      : zone.size() > 1 ? zone
                                        : fmt::format("{}{}{}", region, form == "gke" ? "-" : "", zone));
      names.emplace_back(object{{"zone", deploy::quoted(words.back())}});
    }
    object whole = pool;
    const int min = share(config.min);
    const int max = share(config.max);
    whole["min"] = std::to_string(min);
    whole["max"] = std::to_string(max);
    whole.insert({{"zones", names},
                  {"zone_list", io::shell_words({fmt::to_string(fmt::join(words, ","))})},
                  {"zone_words", io::shell_words(words)},
                  {"zone_count", std::to_string(zones)},
                  {"min_each", std::to_string(min / zones)}});
    lists_["pools"].emplace_back(whole);
    const bool karpenter = scenario_.autoscaling.kind == models::AutoscalingConfig::Kind::karpenter;
    if (karpenter && config.max > config.min) lists_["node_pools"].emplace_back(whole);
    const int groups = form == "rosa" || (has_disks && (form == "eks" || form == "openshift")) ? zones : 1;
    for (int index = 0; index < groups && (!karpenter || config.min > 0); ++index) {
      object group = whole;
      const auto part = [&](int nodes) { return (share(nodes) + groups - 1 - index) / groups; };
      if (part(config.max) == 0) continue;
      for (const char* key : {"zones", "min", "max"}) group.erase(key);
      group.insert({{"group", pool.at("name").string_value() + (groups > 1 ? '-' + std::to_string(index + 1) : "")},
                    {"zones", groups > 1 ? list{names[index]} : names},
                    {"one_of_several_zones", cluster_.zones.size() > 1},
                    {"zone_word", io::shell_words({words[index]})},
                    {"min", std::to_string(part(config.min))},
                    {"max", std::to_string(part(karpenter ? config.min : config.max))}});
      lists_["groups"].emplace_back(group);
      if (!config.schedule_resizes && !scenario_.autoscaling.starts_nodes(config, cluster_)) continue;
      models::Schedule schedule = config.schedule;
      for (auto& change : schedule) change.second = part(change.second);
      if (form == "eks" || form == "gke" || form == "aks" || form == "openshift")
        std::ranges::copy(deploy::cron_jobs(scenario_, schedule, config, part(config.initial), group),
                          std::back_inserter(lists_["resizes"]));
    }
  }

  void add_pool(size_t index, const std::string& region) {
    const models::PoolConfig& config = cluster_.pools[index];
    if (config.max == 0) return;
    object pool = deploy::pool_values(study_, index);
    // A provider's group is all spot or all on demand, so a mixed pool is two. Karpenter chooses node by node.
    const auto on_spot = [&](int nodes) { return static_cast<int>(nodes * config.spot.share); };
    if (scenario_.autoscaling.kind == models::AutoscalingConfig::Kind::karpenter ||
        on_spot(config.max) % config.max == 0) {
      add_groups(pool, config, region, std::identity());
    } else {
      add_groups(pool, config, region, [&](int nodes) { return nodes - on_spot(nodes); });
      object spot = pool;
      spot["name"] =
          pool.at("name").string_value().substr(0, form == "aks" ? 8 : 30) + (form == "aks" ? "spot" : "-spot");
      spot["spot"] = true;
      add_groups(spot, config, region, on_spot);
    }
    if (const int slices = deploy::time_slices_of(study_, index); slices > 1 && slicings_.insert(slices).second)
      lists_["slicings"].emplace_back(object{{"slices", std::to_string(slices)}});
    models::Names zones;
    for (const size_t zone : config.zones) zones.push_back(cluster_.zones[zone]);
    const bool shared = config.machine.gpus > 0 && config.allocatable[Resource::gpus] > config.machine.gpus;
    lists_["lines"].emplace_back(object{
        {"line", io::printable(fmt::format("{}: {} x {}{}{}{}", deploy::name_of_pool(study_, index),
                                           config.min == config.max ? std::to_string(config.max)
                                                                    : fmt::format("{} to {}", config.min, config.max),
                                           config.machine.text(),
                                           shared ? fmt::format(", with its GPUs shared so that each node offers {}",
                                                                config.allocatable[Resource::gpus])
                                                  : "",
                                           config.spot.share > 0 && config.spot.share < 1
                                               ? fmt::format("; {:g}% of them spot machines", 100 * config.spot.share)
                                               : "",
                                           zones.size() > 1 && cluster_.volumes.ties_users
                                               ? fmt::format("; spread evenly over {}", fmt::join(zones, ", "))
                                               : ""))}});
    // The chart has a pre-puller of its own, for the nodes that the users' defaults tolerate.
    if (study_.parameters.value_at({"cluster", "pools", config.name, "pre_pull"}).is_null() ||
        config.pre_pulled.empty())
      return;
    list images;
    for (const size_t image : config.pre_pulled) {
      const models::ImageConfig& own = scenario_.images[image];
      const std::string reference = own.reference.empty() ? "REPLACE-WITH-IMAGE-" + own.name : own.reference;
      if (own.name != "network-tools")
        images.emplace_back(
            object{{"number", std::to_string(images.size() + 1)}, {"image", deploy::quoted(reference)}});
    }
    pool.emplace("images", images);
    lists_["pullers"].emplace_back(pool);
  }

  void add_placeholders(const models::PlaceholderConfig& placeholder) {
    const auto index = static_cast<size_t>(std::ranges::find(placeholder.spec.allowed_pools, true) -
                                           placeholder.spec.allowed_pools.begin());
    if (index == cluster_.pools.size()) return;
    const models::PoolConfig& config = cluster_.pools[index];
    const models::Resources& requests = placeholder.spec.requests;
    // A little under the whole node, so that it still fits if the real DaemonSets ask for more.
    const double share = requests[Resource::memory] == config.room()[Resource::memory] ? 0.95 : 1;
    object pods = deploy::pool_values(study_, index);
    const bool once = !placeholder.schedule.empty() && !placeholder.schedule.back().first.repeats();
    const int number = ++placeholders_in_[index];
    pods.insert({{"deployment", "placeholder-" + deploy::name_of_pool(study_, index) +
                                    (number > 1 ? fmt::format("-{}", number) : "")},
                 {"short", fmt::format("{}-{}", deploy::name_of_pool(study_, index), number)},
                 {"replicas", std::to_string(once ? placeholder.schedule.back().second : placeholder.count)},
                 {"cpu", fmt::format("{:.0f}m", share * 1000 * requests.cpu().value)},
                 {"memory", fmt::format("{:.0f}Mi", share * (requests.memory() / sim::mebibytes(1)))},
                 {"takes_gpus", requests[Resource::gpus] > 0},
                 // An autoscaler does not know of slices before a node is up, and GKE gives a container only one.
                 {"gpus", std::to_string(
                              config.allocatable[Resource::gpus] > config.machine.gpus ? 1 : requests[Resource::gpus])},
                 {"spreads", placeholder.zones.size() > 1},
                 {"domains", std::to_string(placeholder.zones.size())}});
    lists_["placeholders"].emplace_back(pods);
    std::ranges::copy(deploy::cron_jobs(scenario_, placeholder.schedule, config, placeholder.count, pods),
                      std::back_inserter(lists_["scalings"]));
  }

  const Study& study_;
  const models::Scenario& scenario_;
  const models::ClusterConfig& cluster_;
  std::map<std::string, list> lists_;
  std::set<int> slicings_;
  std::map<size_t, int> placeholders_in_;  // by pool
};

}  // namespace

std::map<std::string, std::string> deployment_files(const Study& designed, const std::string& stem,
                                                    const std::string& summary, const models::Names& other_changes) {
  Files site(designed);
  std::map<std::string, std::string> files;
  const auto write = [&](bool applies, const std::string& name, const std::string& from) {
    if (applies) files[name] = io::render("deploy/" + from, site.values);
  };
  const models::ClusterConfig& cluster = designed.scenario.cluster;
  if (const std::string helm = helm_values_of(designed); !helm.empty()) files["helm.yml"] = helm;
  write(site.form == "eks" && site.has("groups"), "eksctl.yml", "eksctl.yml");
  write(site.form == "eks" && site.has("node_pools"), "karpenter.yml", "karpenter.yml");
  write(site.form == "openshift", "machinesets.yml", "machinesets.yml");
  write(site.form == "openshift" && !cluster.control_plane.machine.type.empty(), "install-config.yml",
        "install-config.yml");
  write(site.form == "gke" || site.form == "aks" || site.form == "rosa", "pools.sh", "pools.sh");
  write(cluster.placer.kubernetes && (site.has("placeholders") || site.has("pullers") || site.has("resizes")),
        "warm-up.yml", "warm-up.yml");

  write(cluster.placer.kubernetes && site.form != "gke" && site.has("slicings"), "gpus.yml", "gpus.yml");
  for (const auto& [name, text] : files) site.values.emplace("file_" + name.substr(0, name.find('.')), true);
  list changes;
  for (const std::string& change : other_changes) changes.emplace_back(object{{"line", io::printable(change)}});
  site.values.insert({{"stem", stem},
                      {"summary", io::printable(summary)},
                      {"has_files", !files.empty()},
                      {"changes", changes},
                      {"has_changes", !changes.empty()},
                      {"has_jobs", site.has("resizes") || site.has("scalings")}});
  write(true, "README.md", "README.md");
  return files;
}

}  // namespace analysis
