#pragma once

#include <functional>

#include "analysis/saved/fields.hpp"

namespace analysis {

// A kind of JSON file that the program writes and later opens.
struct StoredKind {
  const char* noun;    // `a result`
  const char* remedy;  // for a file that is not a whole one
  int format;          // the newest that this program reads

  // Hands the text's object, which has a `format` and a `command`, to `read`. Throws io::InputError, naming the path,
  // if it is anything else, or if `read` finds a key missing or of the wrong type.
  void open(const std::string& text, const std::string& path, const std::function<void(Saved)>& read) const;
};

// The keys that every such file starts with: `format`, `command` and `version`. Does nothing to one that is being read.
void write_heading(Saved saved, const std::string& command, int format);
std::string write_json(const std::function<void(Saved)>& write);
// The text of a JSON object, with one more key.
std::string with_key(const std::string& object, const std::string& key, const std::string& value);

// Sixteen hex digits that tell apart texts which differ by accident. No defence against a forger.
std::string fingerprint(std::string_view bytes);

}  // namespace analysis
