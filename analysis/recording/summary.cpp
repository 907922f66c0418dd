#include <algorithm>

#include <fmt/format.h>

#include "analysis/recording/read.hpp"
#include "analysis/recording/times.hpp"

namespace analysis {
namespace {

using Lines = std::vector<std::string>;

std::string spread(std::vector<double> seconds) {
  std::ranges::sort(seconds);
  const double median = (seconds[(seconds.size() - 1) / 2] + seconds[seconds.size() / 2]) / 2;
  return fmt::format("{:>6}  median {:.3f} s, longest {:.3f} s", seconds.size(), median, seconds.back());
}

std::string row(std::string_view name, const std::string& facts) { return fmt::format("{:<34} {}", name, facts); }

Lines user_lines(const Recording& recording) {
  Lines lines;
  if (recording.throttled_spawns > 0)
    lines.push_back(fmt::format("{} spawns were throttled", recording.throttled_spawns));
  if (recording.users.empty()) return lines;
  Lines order;
  std::map<std::string, std::vector<double>> durations;
  int failed = 0;
  int linked = 0;
  std::vector<sim::Time> arrivals;
  for (const RecordedUser& user : recording.users) {
    failed += std::ranges::all_of(user.steps, &RecordedStep::passed) ? 0 : 1;
    linked += user.pod ? 1 : 0;
    if (user.arrived) arrivals.push_back(*user.arrived);
    for (const RecordedStep& step : user.steps) {
      if (!step.passed) continue;
      if (!durations.contains(step.name)) order.push_back(step.name);
      durations[step.name].push_back(step.duration.value);
    }
  }
  lines.push_back(
      fmt::format("{} in all, {} with a failed step, {} with a pod", recording.users.size(), failed, linked));
  if (!arrivals.empty()) {
    lines.push_back(fmt::format("arriving over {:.1f} s from {}", (arrivals.back() - arrivals.front()).value,
                                recording::format_date(arrivals.front())));
  }
  for (const std::string& name : order) lines.push_back(row(name, spread(durations[name])));
  return lines;
}

Lines pod_lines(const Recording& recording) {
  Lines lines;
  std::vector<double> starts;
  for (const RecordedPod& pod : recording.pods) {
    if (pod.ready) starts.push_back((*pod.ready - pod.created).value);
  }
  if (!recording.pods.empty()) {
    lines.push_back(
        fmt::format("{} in all, {} never scheduled, {} not ready", recording.pods.size(),
                    std::ranges::count(recording.pods, false, [](auto& pod) { return pod.scheduled.has_value(); }),
                    recording.pods.size() - starts.size()));
  }
  if (!starts.empty()) lines.push_back(row("created to ready", spread(starts)));
  std::vector<double> pulls(recording.pulls.size());
  std::ranges::transform(recording.pulls, pulls.begin(), [](const RecordedPull& pull) { return pull.duration.value; });
  if (!pulls.empty()) lines.push_back(row("image pulls", spread(pulls)));
  return lines;
}

Lines signal_lines(const Recording& recording) {
  Lines lines;
  const auto add = [&](const std::string& name, const Signal& signal) {
    double known = 0;
    double area = 0;
    for (const Signal::Span& span : signal.spans) {
      known += (span.to - span.from).value;
      area += span.mean * (span.to - span.from).value;
    }
    if (known == 0) return;
    std::string facts = fmt::format("mean {:.3f} over {:.0f} s", area / known, known);
    if (signal.smoothing.value > 0) facts += fmt::format(", a moving average of {:g} s", signal.smoothing.value);
    lines.push_back(row(name, facts));
  };
  int number = 0;
  for (const ControlPlaneNode& node : recording.control_plane) {
    const std::string size = node.cores ? fmt::format(" of {:g}", node.cores->value) : "";
    add(fmt::format("control plane {}, busy cores{}", ++number, size), node.busy_cores);
  }
  add("API requests per second", recording.api_requests);
  add("  gets", recording.api_gets);
  add("  lists", recording.api_lists);
  add("  writes", recording.api_writes);
  add("listed objects per second", recording.listed_objects);
  for (const auto& [name, signal] : recording.workload_cores) add(name + ", cores", signal);
  for (const auto& [name, signal] : recording.queue_depth) {
    if (std::ranges::any_of(signal.spans, [](auto& span) { return span.mean > 0; })) add(name + ", queued", signal);
  }
  return lines;
}

}  // namespace

std::string summarize(const Recording& recording) {
  std::string text = fmt::format("{} (fingerprint {})\n", recording.name, recording.fingerprint);
  const auto section = [&](const char* title, const Lines& lines) {
    if (!lines.empty()) text += fmt::format("\n{}\n  {}\n", title, fmt::join(lines, "\n  "));
  };
  Lines buckets;
  for (const HistogramBucket& bucket : recording.spawn_histogram) {
    const std::string bound = bucket.upper.is_finite() ? fmt::format("within {:g} s", bucket.upper.value) : "in all";
    buckets.push_back(row(bound, fmt::format("{:>6}", bucket.count)));
  }
  Lines settings;
  for (const auto& [key, value] : recording.settings) settings.push_back(row(key, value));
  section("Users", user_lines(recording));
  section("Successful spawns", buckets);
  section("Pods", pod_lines(recording));
  section("Load", signal_lines(recording));
  section("Settings", settings);
  section("Used", recording.used);
  section("Ignored", recording.ignored);
  section("Warnings", recording.warnings);
  return text;
}

}  // namespace analysis
