#include "models/replicas/metric_path.hpp"

#include <numeric>

namespace models {

std::optional<double> rate_of(const std::deque<Scraped>& samples, sim::Duration interval, sim::Duration window) {
  if (samples.size() < 2) return std::nullopt;
  const sim::Duration covered = samples.back().at - samples.front().at;
  return (samples.back().value - samples.front().value) / covered.value * std::min(1.0, (covered + interval) / window);
}

std::optional<double> aggregate(MetricSource::Aggregate how, std::span<const double> series) {
  using enum MetricSource::Aggregate;
  if (series.empty()) return std::nullopt;
  if (how == max) return std::ranges::max(series);
  if (how == min) return std::ranges::min(series);
  return std::accumulate(series.begin(), series.end(), 0.0) / (how == avg ? static_cast<double>(series.size()) : 1);
}

void MetricPath::subscribe(const HpaConfig& autoscaler) {
  for (size_t i = 0; i < autoscaler.sources.size(); ++i) {
    if (!autoscaler.sources[i].quantity) continue;
    // metrics-server takes a rate from its last two samples.
    const bool resource = autoscaler.spec.metrics[i].type == HpaMetric::Type::resource;
    feeds_.push_back({autoscaler.sources[i], resource ? config_.resource_interval : config_.scrape_interval,
                      resource ? config_.resource_interval : config_.rate_window});
  }
}

void MetricPath::expose(const std::string& owner, std::string_view what, size_t exporter, const Read& read) {
  for (Feed& feed : feeds_) {
    if (feed.source.quantity->owner != owner || feed.source.quantity->what != what) continue;
    Target& target = feed.targets[exporter];
    target.scraping.start(scrape(feed, target, read, seed_ / owner / exporter));
  }
}

void MetricPath::expose_value(const std::string& owner, std::string_view what, size_t exporter,
                              std::function<double()> read) {
  expose(owner, what, exporter, [value = std::move(read)] { return std::vector{value()}; });
}

void MetricPath::withdraw(const std::string& owner, size_t exporter) {
  for (Feed& feed : feeds_) {
    if (feed.source.quantity->owner == owner) feed.targets.erase(exporter);
  }
}

sim::Task<> MetricPath::scrape(const Feed& feed, Target& target, Read read, sim::Seed seed) {
  const sim::Duration refresh = feed.source.refresh;
  sim::Stream phases = seed.stream();
  sim::Time due = sim::now() + feed.interval * phases.uniform();
  sim::Time renewal = sim::now() + refresh * phases.uniform();
  std::vector<double> exported = read();
  for (;; due += feed.interval) {
    for (; refresh.value > 0 && renewal <= due; renewal += refresh) {
      co_await sim::sleep_until(renewal);
      exported = read();
    }
    co_await sim::sleep_until(due);
    if (refresh.value == 0) exported = read();
    if (!feed.source.quantity->counter) {
      target.values = exported;
      target.describes_from = due;
      continue;
    }
    std::deque<Scraped>& totals = target.totals;
    totals.push_back({due, exported.front()});
    // Half an interval keeps rounding from deciding about a sample at the window's very edge.
    while (totals.size() > 2 && totals.front().at < due - feed.window + feed.interval / 2) totals.pop_front();
    if (const auto rate = rate_of(totals, feed.interval, feed.window)) target.values = {*rate};
    target.describes_from = totals.front().at;
  }
}

const MetricPath::Feed& MetricPath::feed_of(const MetricSource& source) const {
  return *std::ranges::find(feeds_, &source, [](const Feed& feed) { return &feed.source; });
}

std::optional<double> MetricPath::query(const MetricSource& source) const {
  std::vector<double> series;
  for (const auto& [exporter, target] : feed_of(source).targets)
    series.insert(series.end(), target.values.begin(), target.values.end());
  return aggregate(source.aggregate, series);
}

std::optional<Scraped> MetricPath::query(const MetricSource& source, size_t pod) const {
  const auto& targets = feed_of(source).targets;
  const auto found = targets.find(pod);
  if (found == targets.end() || found->second.values.empty()) return std::nullopt;
  return Scraped{found->second.describes_from, found->second.values.front()};
}

}  // namespace models
