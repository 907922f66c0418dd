#include <cmath>

#include "analysis/recording/reader.hpp"
#include "io/archive.hpp"
#include "io/file.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace analysis::recording {
std::vector<Reader> hub_log_readers();
}

void fuzz::feed(std::string_view text) {
  using namespace analysis::recording;
  static const io::TemporaryFolder scratch;
  const File file(scratch.path() + "/hub.log", "hub.log", "");
  std::remove(file.path().c_str());
  io::write_file(file.path(), text);
  const Reader hub_log = hub_log_readers().front();
  if (!hub_log.matches(file)) return;
  Findings findings;
  hub_log.read(file, findings);
  for (const analysis::RecordedUser& user : assemble(std::move(findings)).users) {
    for (const auto& step : user.steps) require(std::isfinite(step.duration.value) && step.duration.value >= 0);
  }
}
