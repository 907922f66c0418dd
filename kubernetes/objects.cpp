#include "kubernetes/objects.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <simdjson.h>

#include "io/error.hpp"
#include "io/text.hpp"
#include "kubernetes/pod_names.hpp"

namespace kubernetes {
namespace {

using simdjson::dom::array, simdjson::dom::element, simdjson::dom::object;

void reject_repeated_keys(const io::Node& map, const std::string& name) {
  std::vector<std::string_view> keys;
  keys.reserve(map.children.size());
  for (const io::Node& child : map.children) keys.emplace_back(child.key);
  std::ranges::sort(keys);
  if (const auto twice = std::ranges::adjacent_find(keys); twice != keys.end()) {
    throw io::InputError(fmt::format("{}: {} is given twice in one object; keep one", name, *twice));
  }
}

io::Node to_node(element value, const std::string& name) {
  if (object fields; value.get(fields) == simdjson::SUCCESS) {
    io::Node node = io::Node::map();
    node.children.reserve(fields.size());
    for (const auto field : fields) {
      if (field.key != "managedFields") node.children.emplace_back(to_node(field.value, name)).key = field.key;
    }
    reject_repeated_keys(node, name);
    return node;
  }
  if (array items; value.get(items) == simdjson::SUCCESS) {
    io::Node node = io::Node::list();
    for (const element item : items) node.children.push_back(to_node(item, name));
    return node;
  }
  if (std::string_view text; value.get(text) == simdjson::SUCCESS) return io::Node::scalar(std::string(text));
  return value.is_null() ? io::Node{} : io::Node::scalar(simdjson::minify(value));
}

// Converts one item of a List at a time, so that a large dump is never held as io::Nodes all at once.
void visit_json(const std::string& text, const std::string& name, const Visitor& visit) {
  simdjson::dom::parser parser;
  const simdjson::padded_string padded(text);
  simdjson::dom::document_stream documents;
  if (parser.parse_many(padded, padded.size() + 1).get(documents) != simdjson::SUCCESS) not_json(name);
  bool any = false;
  for (auto document : documents) {
    element root;
    if (document.get(root) != simdjson::SUCCESS) not_json(name);
    any = true;
    if (array items; root["items"].get(items) == simdjson::SUCCESS || root.get(items) == simdjson::SUCCESS) {
      for (const element item : items) visit_items(to_node(item, name), visit);
    } else {
      visit_items(to_node(root, name), visit);
    }
  }
  if (!any || documents.truncated_bytes() > 0) not_json(name);
}

}  // namespace

void not_json(const std::string& name) {
  throw io::InputError(fmt::format(
      "{}: cut short or not valid JSON, which has no comments, trailing commas or NaN and nests at most 1,024 deep; "
      "save it again from its source",
      name));
}

void visit_items(const io::Node& document, const Visitor& visit) {
  if (document.find("items") == nullptr) visit(document);
  for (const io::Node& item : document["items"].children) visit_items(item, visit);
}

void visit_objects(const std::string& text, const std::string& name, const Visitor& visit) {
  // YAML may start with a brace too, but then with a bare word as its first key.
  const std::string_view start = io::trim(text);
  const std::string_view key = io::trim(start.substr(start.empty() ? 0 : 1));
  const bool bare_key = !key.empty() && std::isalpha(static_cast<unsigned char>(key.front())) != 0;
  if (start.starts_with('[') || (start.starts_with('{') && !bare_key)) return visit_json(text, name, visit);
  for (const io::Node& document : io::parse_yaml_documents(text, name)) {
    if (document.find("items") != nullptr && document["kind"].is_null())  // kubectl writes a List's kind last
      throw io::InputError(name + ": cut short, or not the output of `kubectl get -o yaml`; save it again");
    visit_items(document, visit);
  }
}

std::string kind_of(const io::Node& object) {
  if (object["kind"].is_scalar()) return object["kind"].text;
  if (object["spec"]["containers"].is_list()) return "Pod";
  return object["status"]["nodeInfo"].is_map() ? "Node" : "";
}

bool is_control_plane(const io::Node& metadata) {
  return metadata["labels"].find("node-role.kubernetes.io/master") != nullptr ||
         metadata["labels"].find("node-role.kubernetes.io/control-plane") != nullptr;
}

bool is_marked_as_users(const io::Node& metadata) {
  const io::Node& labels = metadata["labels"];
  return is_notebook_pod(metadata["name"].text) || !metadata["annotations"]["hub.jupyter.org/username"].is_null() ||
         labels["component"].text == "singleuser-server" || !labels["notebook-name"].is_null() ||
         !labels["opendatahub.io/user"].is_null() || !labels["user"].is_null();
}

bool could_be_users(const io::Node& metadata) {
  const std::string& space = metadata["namespace"].text;
  const auto is_stateful_set = [](const io::Node& owner) { return owner["kind"].text == "StatefulSet"; };
  return !space.starts_with("kube-") && !space.starts_with("openshift-") &&
         !metadata["name"].text.starts_with("user-placeholder") &&
         std::ranges::all_of(metadata["ownerReferences"].children, is_stateful_set);
}

std::string pod_owner(const io::Node& metadata) {
  for (const io::Node* name : {&metadata["annotations"]["hub.jupyter.org/username"],
                               &metadata["labels"]["opendatahub.io/user"], &metadata["labels"]["user"]}) {
    if (name->is_scalar()) return name->text;
  }
  return owner_of(metadata["name"].text);
}

}  // namespace kubernetes
