#include <utility>

#include <fmt/core.h>

#include "analysis/recording/reader.hpp"
#include "io/document.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace analysis::recording {
namespace {

io::Node load(const File& file, Findings& findings) {
  if (std::exchange(findings.configured, true)) {
    throw io::InputError(
        fmt::format("{}: holds more than one test; give the folder of each on its own", file.origin()));
  }
  return io::parse_yaml(file.text(), file.shown());
}

std::optional<double> number(const io::Node& node, const File& file) {
  if (node.is_null()) return std::nullopt;
  const auto value = io::to_number(node.text);
  if (value && *value >= 0) return value;
  throw io::InputError(fmt::format("{}:{}: {} must be a number, zero or more", file.shown(), node.line, node.key));
}

std::optional<int> count(const io::Node& node, const File& file) {
  const auto value = number(node, file);
  return value ? std::optional(static_cast<int>(std::min(*value, 1e9))) : std::nullopt;
}

// The CPUs in a list such as 0,2-3, as taskset takes it.
sim::Cores cores_in(const io::Node& list, const File& file) {
  sim::Cores cores;
  for (const std::string& part : io::split(list.text, ',')) {
    const auto ends = io::split(part, '-');
    const auto first = io::to_number(ends.front());
    const auto last = io::to_number(ends.back());
    if (!first || !last || *last < *first)
      throw io::InputError(
          fmt::format("{}:{}: {} must be a list of CPUs, such as 0,2-3", file.shown(), list.line, list.key));
    cores.value += *last - *first + 1;
  }
  return cores;
}

Outcome read_lab(const File& file, Findings& findings) {
  const io::Node run = load(file, findings);
  const auto end = number(run["window_unix_s"]["end"], file);
  if (!end) throw io::InputError(fmt::format("{}: window_unix_s.end is missing; is the file cut short?", file.shown()));
  findings.recording.end = sim::seconds(*end);
  const auto set = [&](const char* key, const io::Node& node, const char* unit = "") {
    if (const auto value = number(node, file)) findings.recording.settings[key] = fmt::format("{}{}", *value, unit);
  };
  set("platform.poll_interval", run["poll_interval_s"], "s");
  set("cluster.controller_manager.qps", run["qps"]["controller_manager_qps"]);
  set("cluster.controller_manager.burst", run["qps"]["controller_manager_burst"]);
  set("cluster.scheduler.qps", run["qps"]["scheduler_qps"]);
  set("cluster.scheduler.burst", run["qps"]["scheduler_burst"]);
  set("run.cutoff", run["limit_s"], "s");
  set("run.hold", run["hold_s"], "s");
  set("pod_autoscaling.sync_period", run["hpa_sync_period_s"], "s");
  set("pod_autoscaling.downscale_stabilization", run["hpa_downscale_stabilization_s"], "s");
  const io::Node& hub = run["hub"]["JupyterHub"];
  const io::Node& spawner = run["hub"]["KubeSpawner"];
  set("platform.spawner.concurrent_limit", hub["concurrent_spawn_limit"]);
  set("platform.spawner.server_limit", hub["active_server_limit"]);
  set("platform.spawner.recovery_timeout", hub["init_spawners_timeout"], "s");
  set("platform.spawner.start_timeout", spawner["start_timeout"], "s");
  set("platform.spawner.http_timeout", spawner["http_timeout"], "s");
  set("platform.spawner.failure_limit", spawner["consecutive_failure_limit"]);
  set("platform.spawner.silence", run["browser"]["silence_s"], "s");
  set("users.patience", run["browser"]["patience_s"], "s");
  set("users.retry_delay", run["browser"]["error_wait_s"], "s");
  if (spawner["events_enabled"].text == "false")
    findings.recording.settings["platform.requests.progress.weight_per_event"] = "0";
  // The emulated kubelets were told when pods turn Ready, and tests of autoscalers and hubs vary it.
  const auto median = number(run["startup_delay"]["median_s"], file);
  const auto sigma = number(run["startup_delay"]["sigma"], file);
  if ((!run["hpas"].is_null() || !hub.is_null()) && median && sigma) {
    findings.recording.settings["cluster.kubelet.sandbox_time"] =
        fmt::format("{{lognormal: {{median: {}s, sigma: {}}}}}", *median, *sigma);
  }
  findings.planned_users = count(run["users"], file);
  if (const auto cores = number(run["machine"]["cores"], file)) findings.machine_cores = sim::Cores{*cores};
  if (const io::Node& own = run["control_plane_cpus"]; !own.is_null()) findings.machine_cores = cores_in(own, file);
  return took("rate limits, poll interval and the end of the test");
}

Outcome read_scale_test(const File& file, Findings& findings) {
  const io::Node config = load(file, findings);
  const io::Node& users = config["tests"]["notebooks"]["users"];
  findings.planned_users = count(users["count"], file);
  findings.first_account = count(users["start_offset"], file).value_or(0);
  return took("the planned number of users");
}

bool is_of_load_generator(const File& file) {
  return ('/' + file.folder() + '/').find("/artifacts-driver/") != std::string::npos ||
         file.name().starts_with("driver__") || file.name().starts_with("Driver ");
}

}  // namespace

std::vector<Reader> configuration_readers() {
  return {{"load generator's cluster", is_of_load_generator,
           [](const File&, Findings&) { return passed_over("not the cluster under test"); }},
          {"lab configuration",
           [](const File& file) {
             return file.name() == "run.yaml" && (file.head_has("\nqps:") || file.head_has("\nnodes:"));
           },
           read_lab},
          {"scale-test configuration",
           [](const File& file) { return file.name() == "config.yaml" && file.head_has("sleep_factor:"); },
           read_scale_test}};
}

}  // namespace analysis::recording
