// What `kubectl get` and `kubectl describe` print of pods, nodes and events.
#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "analysis/recording/reader.hpp"
#include "analysis/recording/times.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "kubernetes/objects.hpp"

namespace analysis::recording {
namespace {

constexpr const char* pulls_taken = "image pull times";

std::string_view between(std::string_view text, std::string_view before, std::string_view any_of_after) {
  const size_t at = text.find(before);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + before.size());
  return text.substr(0, text.find_first_of(any_of_after));
}

// Successfully pulled image "X" in 2m2.932s (2m3s including waiting). Image size: 20726499 bytes.
bool add_pull(std::string_view pod, std::string_view message, const File& file, Findings& findings) {
  const std::string_view image = between(message, "Successfully pulled image \"", "\"");
  const std::string_view spelled = between(message, "\" in ", " ");
  if (image.empty() || spelled.empty()) return false;
  const auto duration = parse_go_duration(spelled);
  if (!duration)
    throw io::InputError(fmt::format("{}: a pull has no valid duration; is the file cut short?", file.shown()));
  if (!findings.first_sight(fmt::format("pull {} {} {}", pod, image, spelled))) return true;
  RecordedPull pull{.duration = *duration};
  if (const auto size = io::to_number(between(message, "Image size: ", " "))) pull.download_size = sim::Bytes{*size};
  pull.image = findings.images.emplace(image, findings.images.size()).first->second;
  findings.recording.pulls.push_back(pull);
  return true;
}

std::optional<sim::Time> time_of(const io::Node& node, const File& file) {
  const auto time = parse_date(node.text);
  if (time || node.is_null()) return time;
  const std::string line = node.line > 0 ? fmt::format(":{}", node.line) : "";
  throw io::InputError(
      fmt::format("{}{}: {} is not a date; save the file again with kubectl", file.shown(), line, node.key));
}

bool add_pod(const io::Node& pod, const File& file, Findings& findings) {
  const io::Node& metadata = pod["metadata"];
  const auto created = time_of(metadata["creationTimestamp"], file);
  const bool marked = kubernetes::is_marked_as_users(metadata);
  if (!created || findings.exact_pods || !(marked || kubernetes::could_be_users(metadata))) return false;
  RecordedPod recorded{.created = *created, .resolution = sim::seconds(1)};
  for (const io::Node& condition : pod["status"]["conditions"].children) {
    if (condition["status"].text != "True") continue;
    if (condition["type"].text == "PodScheduled") recorded.scheduled = time_of(condition["lastTransitionTime"], file);
    if (condition["type"].text == "Ready") recorded.ready = time_of(condition["lastTransitionTime"], file);
  }
  for (const io::Node& container : pod["status"]["containerStatuses"].children) {
    if (io::to_number(container["restartCount"].text).value_or(0) > 0) {
      if (marked) findings.warn("pods that restarted are left out: their status no longer shows the first start");
      return false;
    }
    for (const io::Node& state : container["state"].children) {
      const auto started = time_of(state["startedAt"], file);
      if (started) recorded.started = std::min(*started, recorded.started.value_or(*started));
    }
  }
  const std::string key =
      metadata["uid"].is_scalar() ? metadata["uid"].text : metadata["namespace"].text + '/' + metadata["name"].text;
  // If a pod is in two snapshots, keep the one in which it is ready.
  if (!findings.pods.contains(key) || !findings.pods.at(key).recorded.ready)
    findings.pods[key] = {kubernetes::pod_owner(metadata), marked, recorded};
  return true;
}

bool add_node(const io::Node& node, Findings& findings) {
  if (!kubernetes::is_control_plane(node["metadata"])) return false;
  Findings::Node& found = findings.control_plane_nodes[node["metadata"]["name"].text];
  found.addresses.insert(node["metadata"]["name"].text);
  for (const io::Node& address : node["status"]["addresses"].children) found.addresses.insert(address["address"].text);
  if (const auto cores = io::to_number(node["status"]["capacity"]["cpu"].text)) found.cores = sim::Cores{*cores};
  return true;
}

bool is_named(const File& file, std::string_view kind) {
  const std::filesystem::path name = file.name();
  const std::string stem = name.stem();
  return (stem == kind || stem == "notebook_" + std::string(kind)) &&
         (name.extension() == ".json" || name.extension() == ".yaml" || name.extension() == ".yml");
}

Outcome read_objects(const File& file, Findings& findings) {
  if (findings.exact_pods && is_named(file, "pods")) return passed_over("the table of pod times is more exact");
  const std::string text = file.text();
  if (!findings.first_sight(fmt::format("file {} {}", text.size(), std::hash<std::string>{}(text)))) {
    return passed_over("a copy of another file");
  }
  std::set<std::string> taken;
  const auto visit = [&](const io::Node& object) {
    const std::string kind = kubernetes::kind_of(object);
    const io::Node& about = object["involvedObject"].is_map() ? object["involvedObject"] : object["regarding"];
    if (about.is_map()) {
      const io::Node& message = object["message"].is_scalar() ? object["message"] : object["note"];
      if (add_pull(about["name"].text, message.text, file, findings)) taken.insert(pulls_taken);
    } else if (kind == "Pod") {
      if (add_pod(object, file, findings)) taken.insert("when each pod was created, scheduled, started and ready");
    } else if (kind == "Node") {
      if (add_node(object, findings)) taken.insert("the control-plane nodes and their cores");
    }
  };
  kubernetes::visit_objects(text, file.shown(), visit);
  if (text.find("kind") == std::string::npos && text.find("items") == std::string::npos && taken.empty()) {
    throw io::InputError(file.shown() + ": cut short, or not the output of `kubectl get -o yaml`; save it again");
  }
  return taken.empty() ? passed_over("no user's pod, control-plane node or timed pull") : Outcome{true, taken};
}

bool holds_objects(const File& file) {
  if (is_named(file, "pods") || is_named(file, "nodes") || is_named(file, "events")) return true;
  if (!file.head_has("creationTimestamp") && !file.head_has("involvedObject")) return false;
  if (io::trim(file.head()).starts_with('{') && file.head_has("\"involvedObject\"")) return true;
  std::string head(file.head());
  std::erase_if(head, [](char c) { return c == '"' || c == ' ' || c == '\r'; });
  for (size_t at = head.find("kind:"); at != std::string::npos; at = head.find("kind:", at + 1)) {
    std::string_view kind = between(std::string_view(head).substr(at), "kind:", ",}\n");
    if (kind.ends_with("List")) kind.remove_suffix(4);
    if (kind == "Pod" || kind == "Node" || kind == "Event") return true;
  }
  return false;
}

Outcome read_descriptions(const File& file, Findings& findings) {
  std::string pod;
  bool any = false;
  for (const std::string& line : io::split(file.text(), '\n')) {
    if (line.starts_with("Name:")) pod = io::trim(std::string_view(line).substr(5));
    if (line.find(" Pulled ") != std::string::npos) any = add_pull(pod, io::trim(line), file, findings) || any;
  }
  return any ? took(pulls_taken) : passed_over("no timed pull among their events");
}

}  // namespace

std::vector<Reader> kubernetes_readers() {
  return {{"Kubernetes objects", holds_objects, read_objects},
          {"pod descriptions",
           [](const File& file) { return file.head().starts_with("Name:") && file.head_has("\nNode:"); },
           read_descriptions}};
}

}  // namespace analysis::recording
