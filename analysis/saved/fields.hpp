#pragma once

#include <map>
#include <optional>

#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>
#include <nlohmann/json_fwd.hpp>

#include "parameters/section.hpp"

namespace analysis {

using Json = nlohmann::ordered_json;

// A JSON value that is being written or read. Each saved type lists its fields once, in `void fields(Saved, Type&)`,
// and that list serves both ways. Reading throws Json::exception or models::ValueError.
class Saved {
 public:
  Saved(Json& json, bool is_read) : reading(is_read), json_(&json) {}

  template <class T>
  void operator()(const std::string& key, T& value) const {
    fields(at(key), value);
  }
  // For a key that earlier releases did not write.
  template <class T>
  void added(const std::string& key, T& value) const {
    if (!reading || has(key)) (*this)(key, value);
  }
  // For a key that is there only for other programs.
  template <class T>
  void derived(const std::string& key, T value) const {
    if (!reading) (*this)(key, value);
  }
  template <class T>
  T get(const std::string& key) const {
    T value{};
    (*this)(key, value);
    return value;
  }
  // An enumeration, as one of these words.
  template <class Enum>
  void word(Enum& value, const auto& words) const {
    value = static_cast<Enum>(one_of(static_cast<size_t>(value), {words.begin(), words.end()}));
  }
  // A list as a map, with each item under its `name`.
  template <class T>
  void by_name(std::vector<T>& items, std::string T::* name, void (*each)(Saved, T&)) const {
    for (std::string& key : keys()) items.emplace_back().*name = std::move(key);
    for (T& item : items) each(at(item.*name), item);
  }

  Saved at(const std::string& key) const;
  Saved item(size_t index) const;
  bool has(const std::string& key) const;
  bool is_null() const;
  // These make it a map or a list if it is being written. They give what was read, or no keys and `size`.
  models::Names keys() const;
  size_t list(size_t size) const;
  Json& json() const { return *json_; }

  bool reading;

 private:
  size_t one_of(size_t index, const models::Names& words) const;

  Json* json_;
};

void fields(Saved saved, bool& value);
void fields(Saved saved, int& value);
void fields(Saved saved, size_t& value);
void fields(Saved saved, double& value);
void fields(Saved saved, std::string& value);
void fields(Saved saved, models::Unit& unit);
void fields(Saved saved, io::Node& node);

template <class T>
void fields(Saved saved, std::optional<T>& value) {
  if (saved.reading && !saved.is_null()) value = T{};
  if (value) fields(saved, *value);
}

template <class T>
void fields(Saved saved, std::vector<T>& items) {
  items.resize(saved.list(items.size()));
  for (size_t i = 0; i < items.size(); ++i) fields(saved.item(i), items[i]);
}

template <class T>
void fields(Saved saved, std::map<std::string, T>& entries) {
  for (const std::string& key : saved.keys()) entries[key];
  for (auto& [key, value] : entries) saved(key, value);
}

// Members that are saved under their own names: `SAVE(peak, at, share)`, where `saved` is in scope.
#define SAVE_MEMBER(r, object, member) saved(BOOST_PP_STRINGIZE(member), (object).member);
#define SAVE(object, ...) BOOST_PP_SEQ_FOR_EACH(SAVE_MEMBER, object, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))

}  // namespace analysis
