#include "models/load/arrivals.hpp"

namespace models {

void declare(Section& section, Submissions& submissions, Path path) {
  submissions.path = std::move(path);
  std::optional<int> count;
  section.field("count", count,
                {"How many; with a timetable or a daily curve, how many people submit them. A trace is "
                 "thinned or repeated to it.",
                 {.most = 1e6}});
  const char* help = "When they are submitted, as for users; all together if absent.";
  const auto pattern = [&](Section& inner) { declare(inner, submissions.arrival); };
  if (!section.has("arrival")) {
    section.section("arrival", help, pattern);
  } else {
    section.alternatives("arrival", help, pattern);
  }
  const auto* trace = submissions.arrival.as<arrival::Trace>();
  submissions.count = count.value_or(trace != nullptr ? static_cast<int>(trace->rows->size()) : 0);
  if (!section.has("count") && trace == nullptr && section.sound())
    section.reject("count", "is missing. How many are submitted?");
  section.field("start", submissions.start, {"How long into the run they begin to come.", "0s"});
}

}  // namespace models
