#include "analysis/shards/shard.hpp"
#include "cli/options.hpp"

namespace cli {

void define_merge(Command& command) {
  const auto paths = std::make_shared<std::vector<std::string>>();
  const auto output = std::make_shared<OutputOptions>();
  command.describe("Put the shards of a sweep together, and print what the sweep would have on one machine.",
                   "spawncast merge shards --format csv --report sweep.html");
  command.option("shards", *paths, "What `sweep --shard I/N` printed, or the folder of its --out").required();
  output->add_to(command, true);
  command.action = [paths, output] {
    const analysis::Merged merged = analysis::merge(*paths);
    for (const std::string& warning : merged.result.warnings) warn(warning);
    output->deliver(merged.result, {merged.command_line});
    return fine;
  };
}

}  // namespace cli
