#pragma once

// For the few source files that convert to and from JSON; the library is slow to compile.

#include <optional>

#include <nlohmann/json.hpp>

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(ordered_json& json, const std::optional<T>& value) {
    json = value ? ordered_json(*value) : ordered_json();
  }
  static void from_json(const ordered_json& json, std::optional<T>& value) {
    value = json.is_null() ? std::optional<T>() : json.get<T>();
  }
};

// NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE, but for JSON that keeps its keys in order.
#define JSON_FIELDS(Type, ...)                                                                \
  inline void to_json(nlohmann::ordered_json& nlohmann_json_j, const Type& nlohmann_json_t) { \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))                  \
  }                                                                                           \
  inline void from_json(const nlohmann::ordered_json& nlohmann_json_j,                        \
                        Type& nlohmann_json_t) { /* NOLINT(bugprone-macro-parentheses) */     \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__))                \
  }
