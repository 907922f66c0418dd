#pragma once

#include <string>
#include <vector>

namespace test {

// A path within the checkout.
std::string source_path(const std::string& relative);
// Of a file in tests/cases, such as `sizing/rare`, which is YAML unless it says otherwise.
inline std::string case_path(const std::string& name) {
  return source_path("tests/cases/" + name + (name.find('.') == std::string::npos ? ".yaml" : ""));
}
// A path within ../shared/data. Give tests that use it `* doctest::skip(test::no_shared_data())`.
std::string shared_path(const std::string& relative);
bool no_shared_data();

// A new folder, removed with all it holds.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string path(const std::string& name = "") const { return folder_ + "/" + name; }
  // Returns the file's path.
  std::string write(const std::string& name, const std::string& text) const;

 private:
  std::string folder_;
};

struct Finished {
  int status;
  std::string out;
  std::string err;
};
// Runs a program from PATH, with no shell in between.
Finished execute(const std::vector<std::string>& words);
// The built program, and a run of it.
std::string program();
Finished spawncast(std::vector<std::string> arguments);

inline bool contains(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

}  // namespace test
