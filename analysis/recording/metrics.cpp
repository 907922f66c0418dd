#include "analysis/recording/metrics.hpp"

#include <algorithm>
#include <array>

#include "analysis/recording/times.hpp"
#include "io/text.hpp"

namespace analysis::recording {
namespace {

constexpr std::string_view known_jobs =
    R"(job=~".*(apiserver|etcd|scheduler|controller.manager).*|(.*[-_/])?(jupyter)?hub")";
constexpr std::string_view system_and_deployment_pods =
    R"(pod=~".+-[a-z0-9]{6,10}-[a-z0-9]{5}|(etcd|kube-(apiserver|scheduler|controller-manager)|openshift-kube-scheduler)-.*",pod!~"jupyter(hub-nb)?-.*")";
constexpr std::string_view deployment_pods = R"(pod=~".+-[a-z0-9]{6,10}-[a-z0-9]{5}",pod!~"jupyter(hub-nb)?-.*")";

constexpr std::array<Metric, 12> table{{
    {metric::api_requests, "", "job,instance,verb"},
    {metric::listed_from_storage, "", "job,instance"},
    {metric::listed_from_cache, "", "job,instance"},
    {metric::process_cpu, known_jobs, "job,instance"},
    {metric::process_memory, known_jobs, "job,instance"},
    {metric::container_memory, system_and_deployment_pods, "node,pod,container"},
    {metric::node_cpu, "", "instance,node,mode"},
    {metric::node_role, R"(role=~"master|control-plane")", "node,role"},
    {metric::container_cpu, deployment_pods, "pod,container"},
    {metric::pod_cpu, deployment_pods, "pod"},
    {metric::queue_depth, "", "job,instance,name"},
    {metric::spawn_buckets, "", "instance,status,reason,le"},
}};

std::optional<Meaning> meaning_of_query(const std::string& text) {
  const auto has = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  const auto* named = std::ranges::find_if(table, has, &Metric::name);
  if (named == table.end()) return std::nullopt;
  Meaning meaning{.metric = std::string(named->name)};
  // A filter, an operator or an aggregation other than a sum makes it another quantity.
  for (const char* changed :
       {"{", "*", "/", "+", " - ", "avg", "max", "min(", "min by", "count(", "count by", "topk", "quantile"}) {
    if (has(changed)) return std::nullopt;
  }
  if (!has("rate(") && !has("increase(")) return meaning;
  meaning.form.rate = true;
  const size_t open = text.rfind('[') + 1;
  const auto window = parse_go_duration(text.substr(open, text.find(']', open) - open));
  if (!window || window->value <= 0) return std::nullopt;
  if (!has("irate(")) meaning.form.window = *window;
  if (has("increase(")) meaning.scale = 1 / window->value;
  return meaning;
}

}  // namespace

std::span<const Metric> metrics() { return table; }

bool is_used_metric(std::string_view name) { return std::ranges::find(table, name, &Metric::name) != table.end(); }

std::optional<Meaning> meaning_of(std::string_view title) {
  std::string text = io::lower(title);
  if (auto meaning = meaning_of_query(text)) return meaning;
  std::ranges::replace_if(text, [](char c) { return c == '_' || c == '-'; }, ' ');
  const auto has = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  // The first two are the queries of Red Hat's scale test: irate() and increase() over two minutes.
  if (has("node cpu idle")) return Meaning{metric::node_cpu, {{"mode", "idle"}}, {.rate = true}};
  if (has("api server requests (")) {
    return Meaning{metric::api_requests, {}, {.rate = true, .window = sim::minutes(2)}, 1.0 / 120};
  }
  if (has("control plane busy cores")) return Meaning{metric::busy_cores, {}, {.rate = true}};
  if (has("api requests per second")) return Meaning{metric::api_requests, {}, {.rate = true}};
  return std::nullopt;
}

std::optional<std::string> keep_series(Series series, const std::optional<Meaning>& meaning, SeriesStore& store) {
  if (series.metric.empty() && meaning) {
    series.metric = meaning->metric;
    series.labels.insert(meaning->labels.begin(), meaning->labels.end());
    series.form = {meaning->form.rate, meaning->form.window, series.form.thinned};
    for (Sample& sample : series.samples) sample.value *= meaning->scale;
  } else if (!is_used_metric(series.metric)) {
    return std::nullopt;
  }
  if (series.samples.empty()) return std::nullopt;
  // OpenShift's recording rule is a rate over five minutes.
  if (series.metric == metric::pod_cpu) series.form = {true, sim::minutes(5), series.form.thinned};
  std::string name = series.metric;
  store.add(std::move(series));
  return name;
}

}  // namespace analysis::recording
