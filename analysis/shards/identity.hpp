#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace analysis {

struct SweepResult;

// All that the points of a sweep depend on, other than the program. Points are put together, or used again,
// only if their identities are equal.
struct SweepIdentity {
  std::map<std::string, std::string> settings;  // by the name that a message gives them, such as --seed
  std::map<std::string, std::string> files;     // the fingerprint of each file that was read, by its path

  // Release 0.1.0 kept its build here, among the settings and in the digest. Now each point has its own.
  static constexpr const char* build_key = "the program's build";
  std::string build;

  // `files` holds the contents by path.
  static SweepIdentity of(const SweepResult& outline, const std::vector<std::string>& overlays,
                          const std::vector<std::string>& assignments, const std::map<std::string, std::string>& files);

  bool operator==(const SweepIdentity& other) const { return settings == other.settings && files == other.files; }
  std::string digest() const;
  // `--seed is 2, not 1; starts.csv has other contents`
  std::string differences_from(const SweepIdentity& expected) const;
};

}  // namespace analysis
