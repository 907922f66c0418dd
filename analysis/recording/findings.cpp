#include "analysis/recording/findings.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/core.h>

namespace analysis::recording {
namespace {

// Users and pods are timed by different clocks.
constexpr sim::Duration clock_slack = sim::seconds(10);

std::string account_number(const std::string& owner) {
  const size_t digits = owner.find_last_not_of("0123456789") + 1;
  return digits == owner.size() ? ""
                                : '#' + owner.substr(std::min(owner.find_first_not_of('0', digits), owner.size() - 1));
}

// Gives the indices of the pods under each owner's name and account number.
std::multimap<std::string, size_t> add_pods(Findings& findings) {
  std::set<std::string> names;
  for (const auto& [key, user] : findings.users) names.insert(user.name);
  std::vector<const Findings::Pod*> pods;
  pods.reserve(findings.pods.size());
  for (const auto& [uid, pod] : findings.pods) pods.push_back(&pod);
  const auto is_users = [&](const Findings::Pod* pod) { return pod->marked || names.contains(pod->owner); };
  if (std::ranges::any_of(pods, is_users)) {
    std::erase_if(pods, std::not_fn(is_users));
  } else if (!pods.empty()) {
    findings.warn(
        fmt::format("no pod is labelled as a notebook, so the {} that could be are taken as users' pods", pods.size()));
  }
  std::ranges::stable_sort(pods, {}, [](const Findings::Pod* pod) { return pod->recorded.created; });
  std::multimap<std::string, size_t> by_owner;
  for (const Findings::Pod* pod : pods) {
    by_owner.emplace(pod->owner, findings.recording.pods.size());
    by_owner.emplace(account_number(pod->owner), findings.recording.pods.size());
    findings.recording.pods.push_back(pod->recorded);
  }
  return by_owner;
}

bool created_during(const RecordedPod& pod, const RecordedUser& user) {
  return std::ranges::any_of(user.steps, [&](const RecordedStep& step) {
    return step.start && pod.created >= *step.start - clock_slack && pod.created <= *step.start + step.duration;
  });
}

void add_users(Findings& findings, const std::multimap<std::string, size_t>& pods) {
  Recording& recording = findings.recording;
  const auto account = [&](const Findings::User& user) {
    return user.number ? fmt::format("#{}", *user.number + findings.first_account) : user.name;
  };
  std::map<std::string, int> visits;
  for (const auto& [key, user] : findings.users) ++visits[account(user)];
  for (auto& [key, user] : findings.users) {
    RecordedUser& recorded = user.recorded;
    const auto timed = [](const RecordedStep& step) { return step.start.has_value(); };
    if (!recorded.steps.empty() && std::ranges::all_of(recorded.steps, timed)) {
      std::ranges::stable_sort(recorded.steps, {}, &RecordedStep::start);
      recorded.arrived = recorded.steps.front().start;
    }
    const std::string owner = account(user);
    const bool only_pair = visits[owner] == 1 && pods.count(owner) == 1;
    for (auto [pod, end] = pods.equal_range(owner); pod != end && !recorded.pod && !owner.empty(); ++pod) {
      if (only_pair || created_during(recording.pods[pod->second], recorded)) recorded.pod = pod->second;
    }
    recording.users.push_back(std::move(recorded));
  }
  std::ranges::stable_sort(recording.users, {},
                           [](const RecordedUser& user) { return user.arrived.value_or(sim::Time::infinite()); });
  if (findings.planned_users && *findings.planned_users != std::ssize(recording.users)) {
    findings.warn(fmt::format("the test was set up for {} users, but {} are recorded", *findings.planned_users,
                              recording.users.size()));
  }
}

// FNV-1a over values rounded past any noise from the order of a sum.
class Fingerprint {
 public:
  std::string text() const { return fmt::format("{:016x}", hash_); }

  void add(double value, double resolution = 1) {
    const auto bits = static_cast<uint64_t>(std::isfinite(value) ? std::llround(value / resolution) : -1);
    for (int shift = 0; shift < 64; shift += 8) hash_ = (hash_ ^ ((bits >> shift) & 0xff)) * 0x100000001b3;
  }
  void add(std::optional<sim::Time> time) { add(time ? time->value : NAN, 1e-3); }
  void add(const Signal& signal) {
    add(static_cast<double>(signal.spans.size()));
    for (const Signal::Span& span : signal.spans) {
      add(span.from);
      add(span.mean, 1.01e-4);  // off the decimal grid, where measured values would sit on a rounding edge
    }
  }

 private:
  uint64_t hash_ = 0xcbf29ce484222325;
};

std::string fingerprint_of(const Recording& recording) {
  Fingerprint print;
  for (const RecordedUser& user : recording.users) {
    print.add(user.arrived);
    for (const RecordedStep& step : user.steps) print.add(step.passed ? step.duration : step.duration * -1);
  }
  for (const RecordedPod& pod : recording.pods) {
    for (const auto time : {std::optional(pod.created), pod.scheduled, pod.ready}) print.add(time);
  }
  for (const RecordedPull& pull : recording.pulls) print.add(pull.duration);
  for (const HistogramBucket& bucket : recording.spawn_histogram) print.add(bucket.count);
  print.add(recording.throttled_spawns);
  for (const ControlPlaneNode& node : recording.control_plane) print.add(node.busy_cores);
  print.add(recording.api_requests);
  print.add(recording.listed_objects);
  for (const auto& [name, signal] : recording.workload_cores) print.add(signal);
  for (const auto& [name, signal] : recording.queue_depth) print.add(signal);
  for (const auto& [name, autoscaler] : recording.autoscalers) {
    for (const RecordedAutoscaler::Entry& change : autoscaler.replicas) print.add(change.at);
  }
  return print.text();
}

}  // namespace

bool Findings::claim_users(const std::string& format) {
  if (users.empty()) users_from = format;
  return users_from == format;
}

void Findings::warn(const std::string& warning) {
  if (std::ranges::count(recording.warnings, warning) == 0) recording.warnings.push_back(warning);
}

Recording assemble(Findings findings) {
  add_signals(findings);
  add_spawn_histogram(findings);
  add_users(findings, add_pods(findings));
  findings.recording.fingerprint = fingerprint_of(findings.recording);
  return std::move(findings.recording);
}

}  // namespace analysis::recording
