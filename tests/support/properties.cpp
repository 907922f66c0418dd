#include "tests/support/properties.hpp"

#include <fmt/format.h>

namespace test {
namespace {

// Up to three, which may overlap.
std::string random_events(bool kubernetes) {
  std::vector<std::string> lasting{"lose_nodes: {count: 2}",
                                   "lose_zone: a",
                                   "registry_outage: true",
                                   "capacity_outage: {}",
                                   "suspend: true",
                                   "resize: {pool: a, max: 1}",
                                   "load: {of: users.g0.usage.cpu, times: 9}"};
  if (kubernetes) lasting.emplace_back("lose_control_plane: 1");
  std::string text = "events:\n";
  for (int event = between(0, 3); event > 0; --event) {
    const std::string action =
        between(0, 2) > 0 ? one_of(lasting) + one_of({"", ", for: 20s", ", for: 15m"})
                          : one_of({"reclaim: {share: 50%}", "upgrade: {control_plane_time: 1m}",
                                    "upgrade: {unavailable: 2, grace: 5m}", "backup: {data: 5GB, offline: true}"});
    text += fmt::format("  e{}: {{at: {}s, {}}}\n", event, between(0, 900), action);
  }
  return text;
}

}  // namespace

int between(int least, int most) { return *rc::gen::resize(100, rc::gen::inRange(least, most + 1)); }
std::string one_of(const std::vector<std::string>& choices) {
  return choices[between(0, static_cast<int>(choices.size()) - 1)];
}

std::string random_scenario() {
  const std::string cluster = one_of(models::Layers::presets("cluster"));
  const bool alone = cluster == "single-server";
  const bool kubernetes = !alone && cluster != "load-balanced" && cluster != "slurm";
  std::vector<std::string> platforms = models::Layers::presets("platform");
  // OpenShift's sign-in runs on its control plane.
  if (!kubernetes) std::erase_if(platforms, [](const std::string& name) { return name.starts_with("openshift"); });
  const int min = between(0, alone ? 1 : 3);
  std::string text = fmt::format("platform: {{preset: {}}}\nimages: {{own: {{size: {}MB, layers: {}}}}}\n",
                                 one_of(platforms), between(1, 4000), between(1, 4));
  // Some presets have supporting machines, which the quota counts too.
  text += fmt::format("cluster:\n  preset: {}\n  control_plane: {{count: {}, cpu: {}}}\n  quota: {{nodes: {}}}\n",
                      cluster, kubernetes ? between(1, 3) : 0, between(1, 8), between(0, 16));
  if (cluster == "load-balanced")
    text += fmt::format("  balancer: {{method: {}}}\n", one_of({"sessions", "system-load", "user-hash"}));
  if (cluster == "slurm") text += fmt::format("  slurm: {{partitions: {{all: {{max_time: {}m}}}}}}\n", between(1, 90));
  text += fmt::format("  pools:\n    a: {{type: {}, min: {}, max: {}, warm: {}}}\n",
                      one_of({"m6i.xlarge", "n2-highmem-8", "r5.2xlarge"}), min, alone ? 1 : min + between(0, 4),
                      one_of({"true", "false"}));
  text += fmt::format("    b: {{cpu: {}, memory: {}Gi, max: {}, max_volumes: {}}}\n", between(3, 16), between(8, 64),
                      alone ? 0 : between(0, 3), between(0, 9));
  text += fmt::format(
      "autoscaling: {{kind: {}, placeholders: {{spare: {{like: g0, count: {}, schedule: {{20m: 0}}}}}}}}\nusers:\n",
      kubernetes ? one_of({"cluster-autoscaler", "karpenter"}) : "cluster-autoscaler", between(0, 10));
  for (int group = between(0, 1); group >= 0; --group) {
    text += fmt::format(
        "  g{}: {{count: {}, image: own, arrival: {{{}: {}s}}, requests: {{cpu: {}m, memory: {}Mi}}, priority: {}, "
        "retries: {}, patience: {}s,",
        group, between(1, 30), one_of({"every", "poisson", "within"}), between(0, 90), between(0, 5000),
        between(1, 12000), between(0, 2), between(0, 3), between(5, 900));
    text += fmt::format(
        " first_time: 0.5, abandon: 0.3, session: {{exponential: {}m}}, usage: {{cpu: 1, memory: {}Gi, idle: 5m}}}}\n",
        between(1, 60), between(0, 9));
  }
  text += random_events(kubernetes);
  return text + one_of({"", "run: {cutoff: 3m}\n", "run: {hold: 1m}\n", "run: {duration: 3h}\n"});
}

void check_property(int times, void (*property)()) {
  const auto outcome =
      rc::detail::checkTestable(property, rc::detail::TestMetadata{},
                                rc::detail::TestParams{.seed = 1, .maxSuccess = times, .disableShrinking = true});
  std::ostringstream report;
  rc::detail::printResultMessage(outcome, report);
  INFO(report.str());
  CHECK(outcome.is<rc::detail::SuccessResult>());
}

}  // namespace test
