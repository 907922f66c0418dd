#pragma once

#include <map>

#include "models/replicas/replica_config.hpp"

namespace models {

struct Scraped {
  sim::Time at;
  double value;
};
// The rate of a counter from its samples in a window. As in PromQL, a series younger than the window reads low.
std::optional<double> rate_of(const std::deque<Scraped>& samples, sim::Duration interval, sim::Duration window);
std::optional<double> aggregate(MetricSource::Aggregate how, std::span<const double> series);

// Exporters, the scrapes of Prometheus or metrics-server, and the adapter's queries. Only what an HPA reads is scraped.
class MetricPath {
 public:
  // Gives the value of each series that an exporter has. A counter has one.
  using Read = std::function<std::vector<double>()>;
  // An exporter is a pod's index in its set, or this for one that speaks for a whole workload.
  static constexpr size_t whole = SIZE_MAX;

  MetricPath(const PodAutoscalingConfig& config, sim::Seed seed) : config_(config), seed_(seed) {}

  // For every autoscaler, before anything is exposed.
  void subscribe(const HpaConfig& autoscaler);

  void expose(const std::string& owner, std::string_view what, size_t exporter, const Read& read);
  void expose_value(const std::string& owner, std::string_view what, size_t exporter, std::function<double()> read);
  // Its series go stale at once.
  void withdraw(const std::string& owner, size_t exporter);

  // The aggregate of the latest samples.
  std::optional<double> query(const MetricSource& source) const;
  // One pod's latest value, and the start of the time that it describes.
  std::optional<Scraped> query(const MetricSource& source, size_t pod) const;

 private:
  struct Target {
    std::vector<double> values;
    std::deque<Scraped> totals;  // of a counter
    sim::Time describes_from;
    sim::Process scraping;
  };
  struct Feed {
    const MetricSource& source;
    sim::Duration interval;
    sim::Duration window;
    std::map<size_t, Target> targets;
  };

  static sim::Task<> scrape(const Feed& feed, Target& target, Read read, sim::Seed seed);
  const Feed& feed_of(const MetricSource& source) const;

  const PodAutoscalingConfig& config_;
  sim::Seed seed_;
  std::deque<Feed> feeds_;
};

}  // namespace models
