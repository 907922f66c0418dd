#include "tests/bench/inputs.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include <fmt/format.h>

#include "io/file.hpp"
#include "tests/support/isolated.hpp"
#include "tests/support/scenarios.hpp"
#include "tests/support/synthetic.hpp"

namespace bench {
namespace {

void in_child(const std::function<void()>& work) {
  test::isolated([&] {
    work();
    return std::vector<double>{};
  });
}

// A Prometheus counter that grows at the signal's rate.
std::string counter(const std::string& labels, const analysis::Signal& rate) {
  Words points{fmt::format(R"([{:.3f},"0"])", rate.spans.at(0).from.value)};
  double total = 0;
  for (const analysis::Signal::Span& span : rate.spans) {
    total += span.mean * (span.to - span.from).value;
    points.push_back(fmt::format(R"([{:.3f},"{:.3f}"])", span.to.value, total));
  }
  return fmt::format(R"({{"metric":{{{}}},"values":[{}]}})", labels, fmt::join(points, ","));
}

std::string metrics_of(const analysis::Recording& recording) {
  analysis::Signal lists = recording.api_requests;
  for (size_t i = 0; i < lists.spans.size(); ++i) {
    lists.spans[i].mean =
        std::max(0.0, lists.spans[i].mean - recording.api_gets.spans[i].mean - recording.api_writes.spans[i].mean);
  }
  const Words series{
      counter(R"("__name__":"process_cpu_seconds_total","job":"apiserver")", recording.control_plane[0].busy_cores),
      counter(R"("__name__":"apiserver_request_total","verb":"GET")", recording.api_gets),
      counter(R"("__name__":"apiserver_request_total","verb":"LIST")", lists),
      counter(R"("__name__":"apiserver_request_total","verb":"POST")", recording.api_writes),
      counter(R"("__name__":"apiserver_storage_list_fetched_objects_total")", recording.listed_objects)};
  return fmt::format(R"({{"status":"success","data":{{"resultType":"matrix","result":[{}]}}}})",
                     fmt::join(series, ","));
}

std::string node_json(int node) {
  return fmt::format(R"({{"apiVersion": "v1", "kind": "Node", "metadata": {{"name": "node-{0}", "labels": {{
  "kubernetes.io/hostname": "node-{0}", "kubernetes.io/os": "linux", "node.kubernetes.io/instance-type": "r5.2xlarge",
  "eks.amazonaws.com/nodegroup": "users-{1}"}}}}, "spec": {{}}, "status": {{
  "allocatable": {{"cpu": "7910m", "memory": "63000Mi", "pods": "58"}},
  "capacity": {{"cpu": "8", "memory": "64Gi", "pods": "58"}},
  "conditions": [{{"type": "Ready", "status": "True", "reason": "KubeletReady"}}],
  "images": [{{"names": ["example.org/science:2025"], "sizeBytes": 2760000000}}]}}}})",
                     node, node % 3);
}

std::string pod_json(int user, int node) {
  return fmt::format(R"({{"apiVersion": "v1", "kind": "Pod", "metadata": {{"name": "jupyter-u{0}", "namespace": "hub",
  "uid": "uid-{0}", "labels": {{"app": "jupyterhub", "component": "singleuser-server"}}}}, "spec": {{
  "nodeName": "node-{1}", "containers": [{{"name": "notebook", "image": "example.org/science:2025",
  "env": [{{"name": "JUPYTERHUB_USER", "value": "u{0}"}}, {{"name": "JUPYTERHUB_HOST", "value": ""}}],
  "resources": {{"requests": {{"cpu": "500m", "memory": "{2}Gi"}}, "limits": {{"memory": "8Gi"}}}},
  "volumeMounts": [{{"name": "home", "mountPath": "/home/jovyan"}}]}}],
  "volumes": [{{"name": "home", "persistentVolumeClaim": {{"claimName": "claim-u{0}"}}}}]}},
  "status": {{"phase": "Running", "conditions": [{{"type": "Ready", "status": "True"}}]}}}})",
                     user, node, 2 + 2 * (user % 2));
}

}  // namespace

void write_trace(const std::string& path, int pods) {
  in_child([&] {
    sim::Stream stream(1);
    std::vector<double> starts(pods);
    for (double& start : starts) start = stream.uniform(0, sim::days(1).value);
    std::ranges::sort(starts);
    std::string text = "start_s,duration_s\n";
    for (const double start : starts)
      text += fmt::format("{:.3f},{:.3f}\n", start, -sim::hours(2).value * std::log(stream.uniform()));
    io::write_file(path, text);
  });
}

void write_recording(const std::string& folder, const std::string& example, const Words& settings) {
  in_child([&] {
    const analysis::Recording recording = test::record(test::study(example, settings), 7);
    std::string users = "user,step,start,end\n";
    std::string pods = "pod,created,bound,ready\n";
    for (size_t i = 0; i < recording.users.size(); ++i) {
      double at = recording.users[i].arrived->value;
      for (const analysis::RecordedStep& step : recording.users[i].steps) {
        users += fmt::format("{:05},{},{:.3f},{:.3f}\n", i, step.name, at, at + step.duration.value);
        at += step.duration.value;
      }
      const analysis::RecordedPod& pod = recording.pods[i];
      pods += fmt::format("nb-{:05}-0,{:.3f},{:.3f},{:.3f}\n", i, pod.created.value, pod.scheduled->value,
                          pod.ready->value);
    }
    std::filesystem::create_directories(folder);
    io::write_file(folder + "/users.csv", users);
    io::write_file(folder + "/pod_times.csv", pods);
    io::write_file(folder + "/metrics.json", metrics_of(recording));
  });
}

void write_cluster_dump(const std::string& path, int nodes) {
  in_child([&] {
    Words items;
    items.reserve(size_t{11} * nodes);
    for (int node = 0; node < nodes; ++node) items.push_back(node_json(node));
    for (int user = 0; user < 10 * nodes; ++user) items.push_back(pod_json(user, user % nodes));
    io::write_file(path,
                   fmt::format(R"({{"apiVersion": "v1", "kind": "List", "items": [{}]}})", fmt::join(items, ",\n")));
  });
}

}  // namespace bench
