#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/recording/file.hpp"
#include "analysis/recording/findings.hpp"

namespace analysis::recording {

// What became of one file. The words are fixed ones or metric names, never the file's own.
struct Outcome {
  bool used;
  std::set<std::string> notes;  // what was taken, or why nothing was
};
inline Outcome took(const std::string& what) { return {true, {what}}; }
inline Outcome passed_over(const std::string& why) { return {false, {why}}; }
inline Outcome took_metrics(const std::set<std::string>& names) {
  return names.empty() ? passed_over("no series that calibration uses") : Outcome{true, names};
}

// Readers take their turns in this order, and a file goes to the first that matches. Of two sources of the same facts
// the more exact comes first, and so does the narrower of two formats that look alike.
enum class Turn {
  configuration,
  test_results,
  step_tables,
  logs,
  object_tables,
  saved_queries,
  scrapes,
  charts,
  objects,
  databases
};

// One kind of file. To add one, write readers/NAME.cpp with the function `std::vector<Reader> NAME_readers()`.
struct Reader {
  const char* kind;
  Turn turn;
  bool (*matches)(const File&);  // by name where that is enough, otherwise by the head of its text
  Outcome (*read)(const File&, Findings&);
};

// What the files of readers/ define, by file name. The build writes this function.
std::vector<std::vector<Reader>> readers_by_file();

}  // namespace analysis::recording
