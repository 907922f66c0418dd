#include "models/replicas/replica_config.hpp"

#include <fmt/core.h>

#include "io/error.hpp"
#include "models/replicas/hpa_manifest.hpp"
#include "parameters/manifest.hpp"

namespace models {
namespace {

HpaSpec choose_hpa(std::vector<HpaSpec> hpas, const std::string& name) {
  if (hpas.empty()) throw ValueError("holds no HorizontalPodAutoscaler; give a manifest, or its spec with maxReplicas");
  if (name.empty() && hpas.size() == 1) return hpas.front();
  if (name.empty()) {
    throw ValueError(
        fmt::format("holds {} autoscalers; choose one with the key name, such as {}", hpas.size(), hpas.front().name));
  }
  return hpas[index_of(name, names_of(hpas))];
}

void declare_source(Section& section, MetricSource& source, HpaSpec& spec, const std::vector<Exported>& exported) {
  Names names;
  for (const Exported& quantity : exported) names.push_back(quantity.name());
  if (const auto index =
          section.reference("quantity", names, {"What is exported, such as deployments.NAME.open_files."}))
    source.quantity = exported[*index];
  section.choice("aggregate", source.aggregate, {"sum", "avg", "max", "min"},
                 {"How the adapter's query joins the series of an Object or External metric.", "sum"});
  section.field("refresh", source.refresh, {"How often the exporter renews its value; 0 for at each scrape.", "0s"});
  if (source.refresh.value > 0 && source.refresh.value < 1)
    section.reject("refresh", "is below 1s; use 0s for no cache");
  declare(section, source.series);
  if (section.has("quantity") == (section.has("curve") || section.has("trace")))
    section.reject("", "needs exactly one of quantity, curve and trace");
  std::optional<double> target;
  section.field("target", target,
                {"Overrides the manifest's; percent for a utilization.", {.least = 0.001, .most = 1e14}});
  for (HpaMetric& metric : spec.metrics) {
    if (target && metric.name == source.name)
      metric.goal = metric.target == HpaMetric::Target::utilization ? *target : thousandths(*target);
  }
  const Names known = names_of(spec.metrics);
  if (!known.empty() && std::ranges::count(known, source.name) == 0)
    section.reject("", "is not a metric of the manifest; " + io::suggest(source.name, known));
}

// Throws ValueError.
MetricSource source_for(const HpaMetric& metric, const std::vector<MetricSource>& given, const ReplicaConfig& owner,
                        const ReplicaChoices& choices) {
  const PodAutoscalingConfig& path = choices.autoscaling;
  const bool resource = metric.type == HpaMetric::Type::resource;
  const bool cpu = metric.name == "cpu";
  if (metric.target == HpaMetric::Target::utilization &&
      owner.pod.requests[cpu ? Resource::cpu : Resource::memory] == 0)
    throw ValueError(fmt::format("a utilization of {0} is a share of the request; set requests.{0}", metric.name));
  const auto found = std::ranges::find(given, metric.name, &MetricSource::name);
  if (found == given.end()) {
    const auto own = std::ranges::find(choices.exported, owner.key + '.' + metric.name, &Exported::name);
    if (resource && own != choices.exported.end()) return {metric.name, *own};
    throw ValueError(fmt::format(
        "the manifest reads {0}; say what that is under metrics.{0}, as a quantity, a curve or a trace", metric.name));
  }
  const std::optional<Exported>& quantity = found->quantity;
  if (quantity && metric.per_pod() && (!quantity->per_pod || quantity->owner != owner.key)) {
    throw ValueError(fmt::format("{} is read from each pod of {}, and they do not export {}; use an Object metric",
                                 metric.name, owner.key, quantity->name()));
  }
  if (quantity && quantity->counter && !resource && path.rate_window < path.scrape_interval * 2) {
    throw ValueError(
        fmt::format("the rate of {} needs two samples; make pod_autoscaling.rate_window at least twice "
                    "scrape_interval",
                    quantity->name()));
  }
  return *found;
}

void declare_hpa(Section& section, ReplicaConfig& owner, const ReplicaChoices& choices) {
  HpaConfig& config = owner.autoscaler.emplace();
  HpaSpec& spec = config.spec;
  std::string name;
  section.field("name", name, {"Which one, if the manifest holds several."});
  declare_manifest(section, "A file with the HPA, as given to kubectl.", "Instead, the manifest or its spec in place.",
                   [&](const Documents& documents) { spec = choose_hpa(read_hpas(documents), name); });
  if (!section.has("manifest") && !section.has("inline"))
    section.reject("", "needs the HPA: give its file as manifest, or its spec under inline");
  std::optional<int> min;
  std::optional<int> max;
  section.field("min", min, {"Overrides minReplicas.", {.most = most_replicas}});
  section.field("max", max, {"Overrides maxReplicas.", {.most = most_replicas, .positive = true}});
  spec.min = min.value_or(spec.min);
  spec.max = max.value_or(spec.max);
  section.field("created", config.created, {"When it is applied; otherwise before the run, at a random phase."});
  std::vector<MetricSource> given;
  section.collection(
      "metrics", "What each of its metrics measures, by the name in the manifest.", given,
      [&](Section& entry, MetricSource& source) { declare_source(entry, source, spec, choices.exported); });
  if (!section.sound()) return;
  if (spec.min > spec.max) section.reject("", fmt::format("min, {}, is above max, {}; change one", spec.min, spec.max));
  if (spec.min == 0 && std::ranges::all_of(spec.metrics, &HpaMetric::per_pod))
    section.reject("", "can only scale from zero on an Object or External metric; add one, or raise the minimum");
  for (const HpaMetric& metric : spec.metrics) {
    try {
      config.sources.push_back(source_for(metric, given, owner, choices));
    } catch (const ValueError& error) {
      section.reject("", error.what());
    }
  }
}

}  // namespace

void declare(Section& section, PodAutoscalingConfig& config) {
  const char* flags = "kube-controller-manager defaults";
  HpaSettings& controller = config.controller;
  section.field("sync_period", controller.sync_period,
                {"The pause between two looks at one HPA.", "15s", flags, {.least = 1}});
  section.field("tolerance", controller.tolerance,
                {"A metric this near its target changes nothing.", "0.1", flags, {.unit = Unit::share}});
  section.field("downscale_stabilization", controller.downscale_stabilization,
                {"The cooldown: the highest proposal of this long holds, unless the HPA has its own window.",
                 "5m",
                 flags,
                 {.most = 86400}});
  section.field("cpu_initialization", controller.cpu_initialization,
                {"For this long, a pod's CPU only counts from when it was Ready.", "5m", flags});
  section.field("initial_readiness_delay", controller.initial_readiness_delay,
                {"A pod that has been unready since this soon after its start was never ready.", "30s", flags});
  section.field("scrape_interval", config.scrape_interval,
                {"How often Prometheus reads each exporter.", "60s", "Prometheus config/config.go", {.least = 1}});
  section.field("rate_window", config.rate_window,
                {"The window over which the adapter turns a counter into a rate.",
                 "5m",
                 "prometheus-adapter cmd/config-gen",
                 {.least = 1, .most = 86400}});
  section.field("resource_interval", config.resource_interval,
                {"How often metrics-server reads CPU and memory.", "15s", "metrics-server manifests", {.least = 1}});
}

void declare(Section& section, ReplicaConfig& config, const ReplicaChoices& choices) {
  PodConfig pod;
  declare(section, pod, choices.pods);
  declare(section, pod.container);
  if (pod.container.image) pod.container.startup = choices.pods.images[*pod.container.image].startup;
  config.pod = pod.spec(section, choices.pods);
  std::optional<int> replicas;
  section.field("replicas", replicas,
                {"Pods running at the start; the autoscaler's minimum, or 1, if absent.", {.most = most_replicas}});
  declare_autoscaler(section, config, choices);
  config.replicas = replicas.value_or(config.autoscaler ? config.autoscaler->spec.min : 1);
}

void declare_autoscaler(Section& section, ReplicaConfig& config, const ReplicaChoices& choices) {
  config.path = section.path();
  section.section("autoscaler", "Its HorizontalPodAutoscaler, if it has one.", [&](Section& inner) {
    if (section.has("autoscaler") || section.describing()) declare_hpa(inner, config, choices);
  });
}

}  // namespace models
