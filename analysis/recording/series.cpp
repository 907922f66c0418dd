#include "analysis/recording/series.hpp"

#include <algorithm>
#include <cmath>

namespace analysis::recording {
namespace {

// A counter's rise across missed scrapes is still known. Beyond Prometheus's look-back, a restart could hide there.
constexpr double longest_bridged_seconds = 300;
constexpr double missed_scrape_factor = 1.75;

double median_spacing(const std::vector<double>& times) {
  std::vector<double> spacings;
  for (size_t i = 1; i < times.size(); ++i) {
    if (times[i] > times[i - 1]) spacings.push_back(times[i] - times[i - 1]);
  }
  if (spacings.empty()) return 0;
  const auto middle = spacings.begin() + (std::ssize(spacings) - 1) / 2;
  std::ranges::nth_element(spacings, middle);
  return *middle;
}

void sort_unique(std::vector<double>& times) {
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
}

void join(Series& known, Series more) {
  const bool overlap =
      more.samples.front().time <= known.samples.back().time && known.samples.front().time <= more.samples.back().time;
  // Two views of the same scrapes on different clocks would interleave into a counter that rises and falls.
  if (overlap) {
    if (known.on_query_steps() && !more.on_query_steps()) std::swap(known, more);
    std::erase_if(more.samples, [&](const Sample& sample) {
      return sample.time >= known.samples.front().time && sample.time <= known.samples.back().time;
    });
    if (known.on_query_steps() != more.on_query_steps()) return;
  }
  const bool in_order = more.samples.empty() || more.samples.front().time > known.samples.back().time;
  known.samples.insert(known.samples.end(), more.samples.begin(), more.samples.end());
  if (!in_order) std::ranges::stable_sort(known.samples, {}, &Sample::time);
}

}  // namespace

const std::string& Series::label(const std::string& name) const {
  static const std::string absent;
  const auto found = labels.find(name);
  return found == labels.end() ? absent : found->second;
}

bool Series::on_query_steps() const {
  return std::ranges::all_of(samples, [](const Sample& sample) { return sample.time == std::floor(sample.time); });
}

void SeriesStore::add(Series series) {
  if (series.samples.empty()) return;
  if (!std::ranges::is_sorted(series.samples, {}, &Sample::time))
    std::ranges::stable_sort(series.samples, {}, &Sample::time);
  Series& known = series_[series.metric][{series.form.rate, series.labels}];
  if (known.samples.empty()) {
    known = std::move(series);
  } else {
    join(known, std::move(series));
  }
}

std::vector<const Series*> SeriesStore::find(const std::string& metric) const {
  if (!has(metric)) return {};
  const auto closeness = [](const Series& series) {
    return std::tuple(!series.form.rate, series.labels.contains("job"), series.labels.contains("instance"));
  };
  std::vector<const Series*> found;
  for (const auto& [key, series] : series_.at(metric)) {
    if (!found.empty() && closeness(series) > closeness(*found.front())) found.clear();
    if (found.empty() || closeness(series) == closeness(*found.front())) found.push_back(&series);
  }
  return found;
}

Signal held(const Series& series, Flaws& flaws) {
  std::vector<double> times(series.samples.size());
  std::ranges::transform(series.samples, times.begin(), &Sample::time);
  const double longest = 2 * missed_scrape_factor * median_spacing(times);
  Signal signal{.smoothing = series.form.window};
  for (size_t i = 1; i < times.size(); ++i) {
    const Sample& from = series.samples[i - 1];
    const Sample& to = series.samples[i];
    if (to.time == from.time) continue;
    const bool flat = series.form.thinned && from.value == to.value;
    if (std::isfinite(from.value) && (flat || to.time - from.time <= longest)) {
      signal.spans.push_back({{from.time}, {to.time}, from.value});
    } else {
      ++flaws.gaps;
    }
  }
  return signal;
}

Signal counter_rate(const std::vector<const Series*>& scraped, const std::vector<const Series*>& counted,
                    Flaws& flaws) {
  std::vector<double> scrapes;
  for (const Series* series : scraped) {
    for (const Sample& sample : series->samples) {
      if (std::isfinite(sample.value)) scrapes.push_back(sample.time);
    }
  }
  sort_unique(scrapes);
  std::vector<double> rise(scrapes.size());  // since the scrape before
  std::vector<bool> restarted(scrapes.size());
  for (const Series* series : counted) {
    double last = 0;
    size_t last_scrape = 0;
    for (const Sample& sample : series->samples) {
      if (!std::isfinite(sample.value)) continue;
      const size_t scrape = std::ranges::lower_bound(scrapes, sample.time) - scrapes.begin();
      if (sample.value < last && scrape == last_scrape + 1) restarted[scrape] = true;
      rise[scrape] += sample.value < last ? sample.value : sample.value - last;
      last = sample.value;
      last_scrape = scrape;
    }
  }
  const double longest = std::max(longest_bridged_seconds, missed_scrape_factor * median_spacing(scrapes));
  Signal signal;
  for (size_t i = 1; i < scrapes.size(); ++i) {
    const double length = scrapes[i] - scrapes[i - 1];
    if (restarted[i]) {
      ++flaws.resets;
    } else if (length > longest) {
      ++flaws.gaps;
    } else {
      signal.spans.push_back({{scrapes[i - 1]}, {scrapes[i]}, rise[i] / length});
    }
  }
  return signal;
}

Signal sum(const std::vector<Signal>& parts, Flaws& flaws) {
  Signal total;
  std::vector<double> edges;
  double stagger = 0;
  for (const Signal& part : parts) {
    std::vector<double> starts;
    for (const Signal::Span& span : part.spans) {
      starts.push_back(span.from.value);
      edges.insert(edges.end(), {span.from.value, span.to.value});
    }
    stagger = std::max(stagger, missed_scrape_factor * median_spacing(starts));
    total.smoothing = std::max(total.smoothing, part.smoothing);
  }
  if (edges.empty()) return total;
  sort_unique(edges);

  // Targets are scraped in turn, so at the two ends only some have been seen: those moments are unknown too.
  std::vector<double> values(edges.size() - 1);
  for (const Signal& part : parts) {
    if (part.empty()) continue;
    const double first = part.spans.front().from.value;
    const double last = part.spans.back().to.value;
    const bool late = first > edges.front() + stagger;
    const bool early = last < edges.back() - stagger;
    if (late || early) ++flaws.partial;
    auto span = part.spans.begin();
    for (size_t i = 0; i < values.size(); ++i) {
      if ((late && edges[i] < first) || (early && edges[i] >= last)) continue;
      while (span != part.spans.end() && span->to.value <= edges[i]) ++span;
      values[i] += span != part.spans.end() && span->from.value <= edges[i] ? span->mean : NAN;
    }
  }
  const auto any_part_covers = [&](double time) {
    return std::ranges::any_of(parts, [&](const Signal& part) {
      return !part.empty() && part.spans.front().from.value <= time && time < part.spans.back().to.value;
    });
  };
  for (size_t i = 0; i < values.size(); ++i) {
    if (std::isfinite(values[i]) && any_part_covers(edges[i])) {
      total.spans.push_back({{edges[i]}, {edges[i + 1]}, values[i]});
    }
  }
  return total;
}

}  // namespace analysis::recording
