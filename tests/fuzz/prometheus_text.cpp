#include "analysis/recording/reader.hpp"
#include "tests/fuzz/fuzz.hpp"

void fuzz::feed(std::string_view text) {
  analysis::recording::Findings findings;
  analysis::recording::read_metric_text(text, "text", findings);
  analysis::recording::assemble(std::move(findings));
}
