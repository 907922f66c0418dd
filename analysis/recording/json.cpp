#include "analysis/recording/json.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <simdjson.h>

#include "io/error.hpp"

namespace analysis::recording {
namespace {

using simdjson::dom::array;
using simdjson::dom::element;
using simdjson::dom::object;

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

}  // namespace

void not_json(const std::string& name) {
  throw io::InputError(fmt::format(
      "{}: cut short or not valid JSON, which has no comments, trailing commas or NaN and nests at most 1,024 deep; "
      "save it again from its source",
      name));
}

void visit_json_objects(const std::string& text, const std::string& name,
                        const std::function<void(const io::Node&)>& visit) {
  simdjson::dom::parser parser;
  const simdjson::padded_string padded(text);
  simdjson::dom::document_stream documents;
  if (parser.parse_many(padded, padded.size() + 1).get(documents) != simdjson::SUCCESS) not_json(name);
  bool any = false;
  for (auto document : documents) {
    element root;
    if (document.get(root) != simdjson::SUCCESS) not_json(name);
    any = true;
    array items;
    if (root["items"].get(items) != simdjson::SUCCESS && root.get(items) != simdjson::SUCCESS) {
      visit(to_node(root, name));
      continue;
    }
    for (const element item : items) visit(to_node(item, name));
  }
  if (!any || documents.truncated_bytes() > 0) not_json(name);
}

}  // namespace analysis::recording
