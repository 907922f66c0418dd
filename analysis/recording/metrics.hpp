#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "analysis/recording/series.hpp"

namespace analysis::recording {

namespace metric {
inline constexpr const char* api_requests = "apiserver_request_total";
inline constexpr const char* listed_from_storage = "apiserver_storage_list_fetched_objects_total";
inline constexpr const char* listed_from_cache = "apiserver_cache_list_fetched_objects_total";
inline constexpr const char* process_cpu = "process_cpu_seconds_total";
inline constexpr const char* process_memory = "process_resident_memory_bytes";
inline constexpr const char* container_memory = "container_memory_rss";
inline constexpr const char* node_cpu = "node_cpu_seconds_total";
inline constexpr const char* node_role = "kube_node_role";
inline constexpr const char* container_cpu = "container_cpu_usage_seconds_total";
inline constexpr const char* pod_cpu = "pod:container_cpu_usage:sum";
inline constexpr const char* queue_depth = "workqueue_depth";
inline constexpr const char* spawn_buckets = "jupyterhub_server_spawn_duration_seconds_bucket";
// Not a Prometheus metric: a panel that shows the busy cores of each control-plane node.
inline constexpr const char* busy_cores = "control_plane_busy_cores";
}  // namespace metric

// A metric that calibration uses, and how `fetch` asks for it.
struct Metric {
  std::string_view name;
  std::string_view matchers;
  std::string_view keep;  // the labels to sum by; a restart must reset everything that is summed together
};
std::span<const Metric> metrics();
bool is_used_metric(std::string_view name);

// What a series without a metric name holds, going by a file's name, a panel's title or a query.
struct Meaning {
  std::string metric;
  Labels labels;
  Form form;
  double scale = 1;
};
std::optional<Meaning> meaning_of(std::string_view title);

// Files a series under its own metric name or, lacking one, under `meaning`. Gives the metric, if it is a used one.
std::optional<std::string> keep_series(Series series, const std::optional<Meaning>& meaning, SeriesStore& store);

}  // namespace analysis::recording
