// Node groups in the forms of Karpenter, of OpenShift, and of the commands that create them.
#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "analysis/import/site.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace analysis::importing {
namespace {

constexpr int unbounded_nodes = 100;

Pool node_group(const std::string& name, const std::string& type, Labels labels, std::vector<Taint> taints) {
  labels.insert({{"node.kubernetes.io/instance-type", type}, {"kubernetes.io/os", "linux"}});
  return {.group = name, .type = type, .labels = std::move(labels), .taints = std::move(taints), .bounded = true};
}

// The words of a command after each of its options, by the option.
std::map<std::string, models::Names> options_of(const std::string& command) {
  std::map<std::string, models::Names> options;
  std::istringstream words(io::replaced(io::replaced(command, "'", ""), "\"", ""));
  std::string option;
  for (std::string word; words >> word;) {
    if (word.starts_with("--")) {
      const size_t equals = std::min(word.find('='), word.size());
      option = word.substr(0, equals);
      word.erase(0, equals + 1);
    }
    models::Names& values = options[option];
    if (!word.empty()) std::ranges::copy(io::split(word, ','), std::back_inserter(values));
  }
  return options;
}

Labels pairs_of(const models::Names& words) {
  Labels pairs;
  for (const std::string& word : words)
    pairs[word.substr(0, word.find('='))] = word.substr(std::min(word.find('='), word.size() - 1) + 1);
  return pairs;
}

Pool pool_of_command(const std::string& command, const std::string& file) {
  auto options = options_of(command);
  const auto values = [&](std::initializer_list<const char*> names) {
    const auto* const name = std::ranges::find_if(names, [&](const char* one) { return !options[one].empty(); });
    return name == names.end() ? models::Names() : options[*name];
  };
  const auto text = [&](std::initializer_list<const char*> names) {
    return values(names).empty() ? "" : values(names).front();
  };
  const auto count = [&](std::initializer_list<const char*> names, int otherwise) {
    const std::string word = io::replaced(io::replaced(text(names), "GiB", ""), "GB", "");
    const double number = io::to_number(word).value_or(-1);
    if (!word.empty() && (number < 0 || number > 1e5))
      throw io::InputError(fmt::format("{}: {} needs a plain number, not a variable", file, *names.begin()));
    return word.empty() ? otherwise : static_cast<int>(number);
  };
  const bool spot =
      options.contains("--spot") || options.contains("--use-spot-instances") || text({"--priority"}) == "Spot";
  std::vector<Taint> taints;
  for (const auto& [key, rest] : pairs_of(values({"--node-taints", "--taints"})))
    taints.push_back({key, rest.substr(0, rest.find(':')), rest.substr(rest.find(':') + 1)});
  Pool pool = node_group(options["--name"].empty() ? options[""].back() : text({"--name"}),
                         text({"--machine-type", "--node-vm-size", "--instance-type"}),
                         pairs_of(values({"--node-labels", "--labels"})), taints);
  // GKE counts by the zone, unless an option says total.
  const int zones = std::max(static_cast<int>(options["--node-locations"].size()), 1);
  const int nodes = count({"--node-count", "--replicas"}, count({"--num-nodes"}, 3) * zones);
  pool.initial = pool.min = count({"--total-min-nodes", "--min-count", "--min-replicas"},
                                  options["--min-nodes"].empty() ? nodes : count({"--min-nodes"}, 0) * zones);
  pool.max = std::max(count({"--total-max-nodes", "--max-count", "--max-replicas"}, count({"--max-nodes"}, 0) * zones),
                      pool.min);
  if (const int disk = count({"--disk-size", "--node-osdisk-size"}, 0); disk > 0) pool.disk = sim::gibibytes(disk);
  pool.spot = spot;
  Labels gpus = pairs_of(options["--accelerator"]);
  pool.gpus = static_cast<int>(std::clamp(io::to_number(gpus["count"]).value_or(0), 0.0, 64.0));
  pool.gpu_model = gpus["type"].substr(gpus["type"].rfind('-') + 1);
  pool.time_slices =
      static_cast<int>(std::clamp(io::to_number(gpus["max-shared-clients-per-gpu"]).value_or(1), 1.0, 256.0));
  return pool;
}

}  // namespace

void read_node_pool(const Setting& object, Site& site) {
  const Setting node = object["spec"]["template"];
  std::vector<Setting> types;
  bool spot = false;
  for (const Setting& requirement : node["spec"]["requirements"].items()) {
    if (requirement["operator"].text() != "In") continue;
    const std::vector<Setting> values = requirement["values"].items();
    if (requirement["key"].text() == "node.kubernetes.io/instance-type") types = values;
    spot |= requirement["key"].text() == "karpenter.sh/capacity-type" &&
            std::ranges::count(values, "spot", &Setting::text) > 0;
  }
  site.draft.set("autoscaling.kind", "karpenter");
  const Setting disruption = object["spec"]["disruption"];
  if (disruption["consolidationPolicy"].text() == "WhenEmpty")
    site.draft.set("autoscaling.karpenter.consolidation", "WhenEmpty");
  if (const std::string delay = disruption["consolidateAfter"].text(); !delay.empty())
    site.draft.set("autoscaling.karpenter.consolidate_after", delay == "Never" ? "never" : delay);
  if (site.cluster.empty()) site.cluster = "eks";
  const auto machine = types.empty() ? std::nullopt : models::find_machine(types.front().text());
  if (!machine) return site.skip("NodePool", "it names no known instance type; add `kubectl get nodes -o yaml`");
  if (types.size() > 1) site.draft.assume({}, "A NodePool with several instance types gets the first of them.");
  Pool& pool = site.node_groups.emplace_back(node_group(object["metadata"]["name"].text(), machine->type,
                                                        kubernetes::read_labels(node["metadata"]["labels"]),
                                                        kubernetes::read_taints(node["spec"]["taints"])));
  const auto cpus = object["spec"]["limits"]["cpu"].cores();
  if (!cpus) site.draft.assume({}, fmt::format("A NodePool with no limit on CPUs grows to {} nodes.", unbounded_nodes));
  pool.max = cpus ? static_cast<int>(std::min(*cpus / machine->cpu, 20000.0)) : unbounded_nodes;
  pool.spot = spot;
  pool.labels.insert({{"karpenter.sh/nodepool", pool.group},
                      {"karpenter.k8s.aws/ec2nodeclass", node["spec"]["nodeClassRef"]["name"].text()}});
}

void read_node_class(const Setting& object, Site& site) {
  const std::vector<Setting> disks = object["spec"]["blockDeviceMappings"].items();
  site.node_classes[object["metadata"]["name"].text()] =
      (disks.empty() ? std::nullopt : disks.back()["ebs"]["volumeSize"].kubernetes_bytes())
          .value_or(sim::gibibytes(20));
}

void read_machine_set(const Setting& object, Site& site) {
  const Setting machine = object["spec"]["template"]["spec"];
  const Setting provider = machine["providerSpec"]["value"];
  site.cluster = "openshift";
  Pool& pool = site.node_groups.emplace_back(
      node_group(object["metadata"]["name"].text(),
                 provider["instanceType"].otherwise(provider["machineType"]).otherwise(provider["vmSize"]).text(),
                 kubernetes::read_labels(machine["metadata"]["labels"]), kubernetes::read_taints(machine["taints"])));
  pool.min = pool.max = pool.initial = object["spec"]["replicas"].count().value_or(1);
  pool.spot = provider["spotMarketOptions"].given();
  for (const Setting& disk : provider["blockDevices"].items()) {
    if (const auto size = disk["ebs"]["volumeSize"].count(); size > 0 && !pool.disk) pool.disk = sim::gibibytes(*size);
  }
}

void read_machine_autoscaler(const Setting& object, Site& site) {
  const Setting spec = object["spec"];
  const std::pair range{spec["minReplicas"].count().value_or(0), spec["maxReplicas"].count().value_or(0)};
  if (range.second < range.first) spec.fail("needs minReplicas <= maxReplicas");
  site.machine_autoscalers[spec["scaleTargetRef"]["name"].text()] = range;
}

void read_install_config(const Setting& object, Site& site) {
  const Setting masters = object["controlPlane"];
  site.cluster = "openshift";
  for (const Setting& provider : masters["platform"].items()) {
    if (models::find_machine(provider["type"].text()))
      site.control_plane.assign(std::min(masters["replicas"].count().value_or(3), 9),
                                {.type = provider["type"].text()});
  }
}

bool read_pool_script(const std::string& text, const std::string& name, Site& site) {
  constexpr std::pair<std::string_view, const char*> commands[] = {{"gcloud container node-pools create ", "gke"},
                                                                   {"az aks nodepool add ", "aks"},
                                                                   {"rosa create machinepool ", "rosa"}};
  bool found = false;
  for (const std::string& line : io::split(io::replaced(io::replaced(text, "\r", ""), "\\\n", " "), '\n')) {
    for (const auto& [start, preset] : commands) {
      if (!io::trim(line).starts_with(start)) continue;
      site.node_groups.push_back(pool_of_command(line, name));
      site.cluster = preset;
      found = true;
    }
  }
  return found;
}

void join_node_groups(Site& site) {
  for (Pool& group : std::exchange(site.node_groups, {})) {
    if (const auto range = site.machine_autoscalers.find(group.group); range != site.machine_autoscalers.end()) {
      std::tie(group.min, group.max) = range->second;
      group.initial = std::clamp(group.initial, group.min, group.max);
    }
    const auto node_class = site.node_classes.find(first_label(group.labels, {"karpenter.k8s.aws/ec2nodeclass"}));
    if (node_class != site.node_classes.end()) group.disk = node_class->second;
    const std::string pool = first_label(group.labels, {"spawncast.io/pool"});
    if (!pool.empty() && pool != group.group) {
      for (const auto& [moment, count] : site.minimums[group.group]) site.minimums[pool][moment] += count;
      group.group = pool;
    }
    const auto same = std::ranges::find(site.node_groups, pool, &Pool::group);
    if (pool.empty() || same == site.node_groups.end()) {
      site.node_groups.push_back(std::move(group));
    } else {
      same->min += group.min;
      same->max += group.max;
      same->initial += group.initial;
    }
  }
}

}  // namespace analysis::importing
