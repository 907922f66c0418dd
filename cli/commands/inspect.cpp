#include <memory>

#include "analysis/recording/read.hpp"
#include "cli/command.hpp"
#include "io/text.hpp"

namespace cli {

void define_inspect(Command& command) {
  command.describe("Show what a recording holds, and which of its files are used",
                   "spawncast inspect examples/recordings/lab-300");
  const auto location = std::make_shared<std::string>();
  command.option("recording", *location, "A folder, an archive, a file, or the URL of a Prometheus").required();
  command.action = [location] {
    print(io::printable_lines(analysis::summarize(analysis::read_recording(*location))));
    return fine;
  };
}

}  // namespace cli
