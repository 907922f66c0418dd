#pragma once

#include <functional>

#include "analysis/saved/json.hpp"

namespace analysis {

// A kind of JSON file that the program writes and later opens.
struct StoredKind {
  const char* noun;    // `a result`
  const char* remedy;  // for a file that is not a whole one
  int format;          // the newest that this program reads

  // Hands the text's object, which has a `format` and a `command`, to `read`. Throws io::InputError, naming the path,
  // if it is anything else, or if `read` finds a key missing or of the wrong type.
  void open(const std::string& text, const std::string& path, const std::function<void(const Json&)>& read) const;
};

}  // namespace analysis
