#pragma once

#include <filesystem>

#include "tests/support/odd_names.hpp"
#include "tests/support/paths.hpp"

namespace test {

using Words = std::vector<std::string>;

inline Words joined(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

// Six points, of a scenario with an overlay and a trace. Its paths and values would do harm if a shell, sbatch, the
// kubelet or a reader of YAML took them for anything but text.
struct OddSweep {
  OddSweep() {
    scratch.write("it's $HOME/$(touch hit) %j.yaml", odd_names);
    scratch.write("up/more.yaml", "users: {traced: {arrival: {trace: starts.csv}}}\n");
    scratch.write("up/starts.csv", "\xEF\xBB\xBFstart_s,duration_s\r\n1,60\r\n5,90\r\n");
  }

  // Runs the program in the sweep's folder.
  Finished run(const Words& words) const { return execute(joined({"env", "-C", folder, program()}, words)); }
  Finished sweep(const Words& more = {}) const { return run(joined(arguments, more)); }
  bool unharmed() const { return !std::filesystem::exists(folder + "/hit"); }

  Scratch scratch;
  std::string folder = scratch.path("it's $HOME");
  Words arguments{
      "sweep",
      "$(touch hit) %j.yaml",
      "-f",
      "../up/more.yaml",
      "--set",
      "description=|\n #SBATCH --array=9\n `touch hit`; $(JOB_COMPLETION_INDEX) $$ \"'\\ {{shards}} é😀\u2028",
      "--vary",
      "platform.poll_interval=1s,30s",
      "--vary",
      "users=4,30,12",
      "--replications",
      "3"};
};

}  // namespace test
