#pragma once

#include "analysis/report/document.hpp"
#include "io/version.hpp"

namespace analysis {

// What someone needs to get the same result again.
struct Reproduction {
  std::string command_line;
  std::string version = io::version();

  // The text of a saved result, with the key `command_line`.
  std::string added_to(const std::string& json) const;
  // The report, with one more section before any appendix.
  Document added_to(Document report) const;
};

}  // namespace analysis
