#include "analysis/report/assumptions.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include "analysis/report/run_summary.hpp"

namespace analysis {
namespace {

using Patterns = std::vector<const char*>;

// The inputs that set the length of one of models::wait_names.
struct Cause {
  const char* wait;
  Patterns keys;
};

const std::vector<Cause>& causes() {
  static const std::vector<Cause> all{
      {"browser", {"platform.journey.*.think"}},
      {"request", {"platform.services.*.request_cpu", "platform.services.*.replicas"}},
      {"slot", {"platform.spawner.concurrent_limit", "platform.spawner.retry_after"}},
      {"retry", {"platform.spawner.start_timeout", "users.*.retry_delay"}},
      {"controller", {"platform.controllers.*.lag", "platform.controllers.*.qps"}},
      {"node", {"cluster.*.boot_time", "cluster.pools.*.warm"}},
      {"volume", {"cluster.volumes.attach_time", "cluster.volumes.mount_time", "cluster.volumes.qps"}},
      {"pull", {"images.*.size", "cluster.pulls.connection", "cluster.pulls.unpack", "cluster.pulls.egress"}},
      {"start", {"images.*.startup", "cluster.kubelet.sandbox_time", "platform.pod.readiness.*"}},
      {"poll", {"platform.poll_interval"}}};
  return all;
}

std::string origin_of(const Input& input) { return input.origin == "user" ? "scenario" : input.origin; }

void add_rows(Document::Table& table, const Result& result, const Patterns& keys, std::string bears_on) {
  for (const Input& input : result.inputs) {
    const auto matches = [&](const char* pattern) { return fnmatch(pattern, input.key.c_str(), 0) == 0; };
    if (input.value == "0s" || std::ranges::none_of(keys, matches)) continue;
    table.rows.push_back({input.key, input.brief, origin_of(input), std::exchange(bears_on, "")});
    table.tones.push_back(input.origin == "assumed" ? Document::Tone::caution : Document::Tone::plain);
  }
}

}  // namespace

void add_assumptions(Document& document, const Result& result) {
  const auto wait_for = [&](const Cause& cause) { return result.metrics.value(std::string("wait.") + cause.wait); };
  std::vector<Cause> ranked = causes();
  std::ranges::stable_sort(ranked, std::greater(), wait_for);
  double total = 0;
  for (const Cause& cause : ranked) total += wait_for(cause);

  Document::Table table{{"input", "value", "origin", "bears on"}};
  for (const Cause& cause : ranked) {
    if (total == 0 || wait_for(cause) < 0.1 * total) break;
    add_rows(table, result, cause.keys,
             fmt::format("{}: {:.0f}% of the wait", wait_in_words(cause.wait), 100 * wait_for(cause) / total));
  }
  add_rows(table, result, {"users.*.count", "users.*.arrival.*", "users.*.session", "users.*.first_time"}, "the load");
  add_rows(table, result, {"users.*.patience"}, "who gives up");
  if (result.metrics["usage.slowdown.mean"].interval || result.metrics["usage.out_of_memory"].interval) {
    add_rows(table, result,
             {"users.*.usage.cpu", "users.*.usage.memory", "platform.pod.thread_cpu", "cluster.nodes.reserved.cpu"},
             "crowding");
  }
  if (result.control_plane.max > 0) {
    add_rows(table, result, {"cluster.control_plane.costs.read", "cluster.control_plane.costs.write"},
             "control-plane CPU");
  }
  document.paragraph(
      "These inputs lie behind the largest parts of the wait, and behind the load. Check the assumed ones first. The "
      "appendix has every input with its source, and `spawncast run --sensitivity` tries the uncertain ones.");
  document.add(table);
}

void add_not_modelled(Document& document) {
  document.heading("What is not modelled");
  document.add(Document::List{
      {"Memory of the control plane and of the platform's services, and the size of etcd's database.",
       "Failures during the run: of a node, a zone, the registry or the identity provider; spot interruptions.",
       "A cloud that has no machine of the type to give, whatever the quota.",
       "Ingress, proxies, DNS and network policy, and the traffic of a running notebook.",
       "Workloads that share the cluster but are not in the scenario.",
       "Defects of particular versions, such as a leak of ports or memory."}});
}

void add_appendix(Document& document, const Result& result) {
  std::vector<std::string> sources;
  Document::Table table{{"input", "value", "origin"}};
  for (const Input& input : result.inputs) {
    std::string origin = origin_of(input);
    if (!input.low.empty()) origin += fmt::format(", {} to {}", input.low, input.high);
    if (!input.source.empty()) {
      if (std::ranges::count(sources, input.source) == 0) sources.push_back(input.source);
      origin += fmt::format(" [{}]", std::ranges::find(sources, input.source) - sources.begin() + 1);
    }
    table.rows.push_back({input.key, input.brief, origin});
  }
  Document::Table notes{{"", "source"}};
  for (const std::string& source : sources) notes.rows.push_back({fmt::format("[{}]", notes.rows.size() + 1), source});
  document.add(Document::Heading{"Appendix: every input", Document::Rank::appendix});
  document.paragraph("A range is a fitted value's 90% interval. `spawncast check --resolved` prints the quantiles.");
  document.add(table);
  if (!sources.empty()) document.add(notes);
}

}  // namespace analysis
