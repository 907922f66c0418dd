#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "analysis/recording/findings.hpp"
#include "analysis/recording/metrics.hpp"
#include "io/text.hpp"

namespace analysis::recording {
namespace {

// The rise since `first`, the time of the first scrape. With one scrape only, the count since the hub started.
double spawns_in(const Series& bucket, double first, bool one_scrape) {
  double total = 0;
  double last = 0;
  for (const Sample& sample : bucket.samples) {
    if (!std::isfinite(sample.value)) continue;
    if (one_scrape || sample.time > first) total += sample.value < last ? sample.value : sample.value - last;
    last = sample.value;
  }
  return total;
}

void warn_if_coarse(const std::vector<HistogramBucket>& buckets, Findings& findings) {
  const auto median = std::ranges::lower_bound(buckets, buckets.back().count / 2, {}, &HistogramBucket::count);
  const double lower = median == buckets.begin() ? 0 : std::prev(median)->upper.value;
  if (median->upper.is_finite()) {
    findings.warn(
        fmt::format("the spawn histogram only places the median between {:g} and {:g} s; the hub's log has exact times",
                    lower, median->upper.value));
  }
  if (buckets.size() < 2) return;
  const HistogramBucket& last_finite = buckets[buckets.size() - 2];
  if (const double beyond = buckets.back().count - last_finite.count; beyond > 0) {
    findings.warn(fmt::format("{:g} spawns took longer than the histogram's last bound, {:g} s, by an unknown time",
                              beyond, last_finite.upper.value));
  }
}

}  // namespace

void add_spawn_histogram(Findings& findings) {
  const std::vector<const Series*> all = findings.series.find(metric::spawn_buckets);
  if (all.empty()) return;
  if (all.front()->form.rate) return findings.warn("the spawn histogram is left out: it must be counts, not rates");
  double start = INFINITY;
  for (const Series* series : all) start = std::min(start, series->samples.front().time);
  const bool one_scrape = std::ranges::all_of(all, [](const Series* series) { return series->samples.size() == 1; });

  std::map<double, double> counts;
  double throttled = 0;
  for (const Series* series : all) {
    // A hub first seen well after the others has replaced one of them, and has counted from zero.
    const double first = series->samples.front().time;
    const double count = spawns_in(*series, first < start + 60 ? first : start, one_scrape);
    const double upper = io::to_number(series->label("le")).value_or(INFINITY);
    const std::string& status = series->label("status");
    if (status == "success" || status.empty()) counts[upper] += count;
    if ((status == "throttled" || series->label("reason") == "throttled") && std::isinf(upper)) throttled += count;
  }
  Recording& recording = findings.recording;
  recording.throttled_spawns = std::max(recording.throttled_spawns, static_cast<int>(std::lround(throttled)));
  if (counts.empty() || counts.rbegin()->second == 0) return;
  const auto is_a_count = [](const auto& entry) { return entry.second >= 0 && std::isfinite(entry.second); };
  if (!counts.contains(INFINITY) || !std::ranges::all_of(counts, is_a_count) ||
      !std::ranges::is_sorted(counts, {}, [](const auto& entry) { return entry.second; })) {
    return findings.warn("the spawn histogram is left out: its buckets do not add up, or the +Inf bucket is missing");
  }
  for (const auto& [upper, count] : counts) recording.spawn_histogram.push_back({sim::seconds(upper), count});
  if (recording.users.empty()) warn_if_coarse(recording.spawn_histogram, findings);
}

}  // namespace analysis::recording
