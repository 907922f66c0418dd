#pragma once

#include <functional>
#include <string>

#include "analysis/recording/answer.hpp"
#include "analysis/recording/recording.hpp"

namespace analysis {

// Reads a folder, an archive, one file, or the URL of a Prometheus (see docs/recordings.md). Throws io::InputError if
// a file of a kind that is used is damaged, or if there is nothing usable.
Recording read_recording(const std::string& location);

// What the recording holds, what it was read from and what was left out, as text for a terminal.
std::string summarize(const Recording& recording);

// What is left empty comes from the URL's own start, end and step, or from the environment, or else has a default.
struct FetchRequest {
  std::string url;
  std::string start;       // a date, Unix seconds, or a duration before the end; an hour before it
  std::string end;         // a date, Unix seconds, or a duration before now; now
  std::string step;        // a 3,600th of the window, from 1 to 15 s
  std::string token_file;  // SPAWNCAST_TOKEN_FILE, or the token itself in SPAWNCAST_TOKEN
  std::string ca_file;     // SPAWNCAST_CA_FILE
  std::function<void(size_t done, size_t total)> progress;
};

struct Fetched {
  std::string source;  // the URL without credentials
  recording::Answer answer;
};

bool is_url(const std::string& location);

// Every series that calibration uses, from a Prometheus or Thanos. Throws io::InputError unless all queries succeed
// and at least one has a result.
Fetched fetch(const FetchRequest& request);

}  // namespace analysis
