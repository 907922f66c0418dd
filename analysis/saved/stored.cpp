#include "analysis/saved/stored.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "io/embedded.hpp"
#include "io/error.hpp"

namespace analysis {
namespace {

// Without the library's `[json.exception.parse_error.101]`.
std::string cause_of(const Json::exception& error) {
  const std::string text = error.what();
  return text.substr(text.find(' ') + 1, 200);
}

Json parse(const StoredKind& kind, const std::string& text, const std::string& path) {
  constexpr int deepest = 64;  // copying and printing recurse
  const auto shallow = [&](int depth, Json::parse_event_t, Json&) {
    if (depth > deepest) throw io::InputError(fmt::format("{}: is nested too deeply to be {}", path, kind.noun));
    return true;
  };
  try {
    return Json::parse(text, shallow);
  } catch (const Json::exception& error) {
    throw io::InputError(fmt::format("{}: is not JSON, or was cut short ({}); {}", path, cause_of(error), kind.remedy));
  }
}

}  // namespace

void StoredKind::open(const std::string& text, const std::string& path, const std::function<void(Saved)>& read) const {
  Json json = parse(*this, text, path);
  if (!json.contains("format") || !json["format"].is_number_integer() || !json.contains("command") ||
      !json["command"].is_string()) {
    throw io::InputError(fmt::format("{}: is not {} of spawncast; {}", path, noun, remedy));
  }
  if (json["format"] > format) {
    throw io::InputError(fmt::format("{}: is in format {}, and this program reads up to {}; upgrade spawncast", path,
                                     json["format"].dump(), format));
  }
  const auto damaged = [&](const std::string& cause) {
    return io::InputError(fmt::format("{}: is damaged ({}); {}", path, cause, remedy));
  };
  try {
    read({json, true});
  } catch (const Json::exception& error) {
    throw damaged(cause_of(error));
  } catch (const models::ValueError& error) {
    throw damaged(error.what());
  }
}

void write_heading(Saved saved, const std::string& command, int format) {
  saved.derived("format", format);
  saved.derived("command", command);
  saved.derived<std::string>("version", io::version());
}

std::string write_json(const std::function<void(Saved)>& write) {
  Json json;
  write({json, false});
  return json.dump(1, ' ', true, Json::error_handler_t::replace) + '\n';  // in ASCII, so that no terminal acts on it
}

std::string with_key(const std::string& object, const std::string& key, const std::string& value) {
  return write_json([&](Saved saved) {
    saved.json() = Json::parse(object);
    saved.derived(key, value);
  });
}

std::string fingerprint(std::string_view bytes) { return fmt::format("{:016x}", sim::key_of(bytes)); }

}  // namespace analysis
