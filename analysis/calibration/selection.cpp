#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "analysis/calibration/replay.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

std::optional<std::pair<double, double>> parse_range(std::string_view text) {
  const auto ends = io::split(text, '-');
  const auto first = io::to_number(ends.front());
  const auto last = io::to_number(ends.back());
  if (ends.size() != 2 || !first || !last || *first < 1 || *last < *first || *first != std::floor(*first))
    return std::nullopt;
  return std::pair(*first, *last);
}

template <class Visitor>
void for_each_signal(Recording& recording, Visitor visit) {
  for (Signal* signal : {&recording.api_requests, &recording.api_gets, &recording.api_lists, &recording.api_writes,
                         &recording.listed_objects})
    visit(*signal);
  for (ControlPlaneNode& node : recording.control_plane) visit(node.busy_cores);
  for (auto& [name, signal] : recording.workload_cores) visit(signal);
  for (auto& [name, signal] : recording.queue_depth) visit(signal);
}

}  // namespace

Recording select_users(Recording recording, const std::string& range) {
  if (range.empty()) return recording;
  const auto ends = parse_range(range);
  if (!ends || ends->second > static_cast<double>(recording.users.size())) {
    throw io::InputError(fmt::format("--users {}: write FIRST-LAST, from 1 up to the {} users of {}", range,
                                     recording.users.size(), recording.name));
  }
  const auto first = static_cast<size_t>(ends->first) - 1;
  const auto last = static_cast<size_t>(ends->second);
  if (first == 0 && last == recording.users.size()) return recording;
  const sim::Time others_came = first > 0 ? sim::Time{} : recording.users[last].arrived.value_or(sim::Time{});
  for_each_signal(recording, [&](Signal& signal) {
    std::erase_if(signal.spans, [&](const Signal::Span& span) { return span.to > others_came; });
  });
  std::vector<RecordedUser> users(recording.users.begin() + static_cast<ptrdiff_t>(first),
                                  recording.users.begin() + static_cast<ptrdiff_t>(last));
  std::vector<RecordedPod> pods;
  for (RecordedUser& user : users) {
    if (user.pod) pods.push_back(recording.pods[*std::exchange(user.pod, pods.size())]);
  }
  recording.users = std::move(users);
  recording.pods = std::move(pods);
  recording.spawn_histogram.clear();
  recording.end.reset();
  recording.name += fmt::format(" (users {}-{})", first + 1, last);
  recording.fingerprint += fmt::format("/{}-{}", first + 1, last);
  return recording;
}

bool overlap(const std::string& one, const std::string& other) {
  const auto a = io::split(one, '/');
  const auto b = io::split(other, '/');
  const auto range = [](const std::vector<std::string>& parts) {
    return (parts.size() > 1 ? parse_range(parts[1]) : std::nullopt).value_or(std::pair<double, double>(1, INFINITY));
  };
  return a[0] == b[0] && range(a).first <= range(b).second && range(b).first <= range(a).second;
}

}  // namespace analysis
