#include "analysis/report/reproduction.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "analysis/saved/stored.hpp"

namespace analysis {

std::string Reproduction::added_to(const std::string& json) const {
  return with_key(json, "command_line", command_line);
}

Document Reproduction::added_to(Document report) const {
  Document section;
  section.heading("How to reproduce it");
  if (command_line.empty()) {
    section.paragraph(fmt::format("Made by spawncast {}. The command was not saved with the result.", version));
  } else {
    section.paragraph(fmt::format("With spawncast {} and the same files, this gives the same numbers:", version));
    section.add(Document::Code{command_line});
  }
  const auto appendix = std::ranges::find_if(report.blocks, [](const Document::Block& block) {
    const auto* heading = std::get_if<Document::Heading>(&block);
    return heading != nullptr && heading->rank == Document::Rank::appendix;
  });
  report.blocks.insert(appendix, section.blocks.begin(), section.blocks.end());
  return report;
}

}  // namespace analysis
