#include "analysis/saved/fields.hpp"

#include <nlohmann/json.hpp>

#include "io/text.hpp"

namespace analysis {
namespace {

template <class T>
void plain(Saved saved, T& value) {
  if (saved.reading) {
    saved.json().get_to(value);
  } else {
    saved.json() = value;
  }
}

// A text that is exactly a JSON number or flag is saved as one.
Json json_of(const io::Node& node) {
  if (node.is_null()) return nullptr;
  if (node.is_scalar()) {
    const bool maybe = io::to_number(node.text) || node.text == "true" || node.text == "false";
    const Json value = maybe ? Json::parse(node.text, nullptr, false) : Json();
    return value.is_discarded() || value.is_null() || value.dump() != node.text ? Json(node.text) : value;
  }
  Json json = node.is_map() ? Json::object() : Json::array();
  for (const io::Node& child : node.children) (node.is_map() ? json[child.key] : json.emplace_back()) = json_of(child);
  return json;
}

}  // namespace

Saved Saved::at(const std::string& key) const { return {reading ? json_->at(key) : (*json_)[key], reading}; }
Saved Saved::item(size_t index) const { return {reading ? json_->at(index) : (*json_)[index], reading}; }
bool Saved::has(const std::string& key) const { return json_->contains(key); }
bool Saved::is_null() const { return json_->is_null(); }

models::Names Saved::keys() const {
  if (!reading) *json_ = Json::object();
  models::Names names;
  for (const auto& entry : json_->get_ref<Json::object_t&>()) names.push_back(entry.first);
  return names;
}

size_t Saved::list(size_t size) const {
  if (!reading) *json_ = Json::array_t(size);
  return json_->get_ref<Json::array_t&>().size();
}

size_t Saved::one_of(size_t index, const models::Names& words) const {
  std::string text = words[index];
  fields(*this, text);
  return models::index_of(text, words);
}

void fields(Saved saved, bool& value) { plain(saved, value); }
void fields(Saved saved, int& value) { plain(saved, value); }
void fields(Saved saved, size_t& value) { plain(saved, value); }
void fields(Saved saved, double& value) { plain(saved, value); }
void fields(Saved saved, std::string& value) { plain(saved, value); }

void fields(Saved saved, models::Unit& unit) {
  saved.word(unit, std::array{"count", "number", "share", "seconds", "bytes", "cores", "bytes_per_second", "dollars"});
}

void fields(Saved saved, io::Node& node) {
  if (saved.reading) {
    node = io::parse_yaml(saved.json().dump(-1, ' ', false), "the saved scenario");
  } else {
    saved.json() = json_of(node);
  }
}

}  // namespace analysis
