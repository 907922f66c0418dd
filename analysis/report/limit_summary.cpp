#include <fmt/core.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/report/sections.hpp"

namespace analysis {
namespace {

std::string fastest_text(const LimitResult& result) {
  if (!result.fastest) return fmt::format("There is no fastest arrival to give: {}.", result.no_fastest_because);
  if (result.fastest->at_once) return fmt::format("The scenario's {} users may all come at once.", result.given.users);
  return fmt::format("The fastest arrival is {}. Any faster: {}", result.fastest->load.text(),
                     result.fastest->cause.sentence);
}

}  // namespace

void add_limit_verdict(Document& document, const LimitResult& result) {
  if (result.most.users == 0) {
    document.paragraph(fmt::format("Not even one {} meets the objectives.", result.given.noun), Tone::bad);
  } else {
    document.paragraph(
        fmt::format("This cluster takes {}{}. The scenario has {}.", result.ceilings.found.empty() ? "at least " : "",
                    result.most.text(), result.given.text()),
        result.most.users >= result.given.users ? Tone::good : Tone::bad);
  }
  document.paragraph(fastest_text(result));
  if (result.run_outs.empty()) return;
  const auto count = [&](int users) {
    return users > 0 ? std::to_string(users) : fmt::format("over {}", result.searched_up_to);
  };
  Document::Table table{{"runs out", "at this head count", "in 90% of runs"}};
  for (const RunOut& resource : result.run_outs) {
    table.rows.push_back({resource.resource, count(resource.middle),
                          resource.low > 0 ? count(resource.low) + " to " + count(resource.high) : ""});
    const bool early = resource.low > 0 && resource.low <= result.most.users;
    table.tones.push_back(early ? Tone::caution : Tone::plain);
    if (early)
      document.paragraph(fmt::format("Below that limit, {} can run out: from {}.", resource.resource,
                                     result.most.count_text(resource.low)),
                         Tone::caution);
  }
  document.add(table);
}

void add_ceilings(Document& document, const Ceilings& ceilings, const std::string& noun) {
  document.heading("What breaks as the head count grows");
  Document::Table table{{"", "ceiling", "passes with", "then misses", "lifted by"}};
  Document::List causes;
  for (const Ceiling& ceiling : ceilings.found) {
    const std::string number = std::to_string(table.rows.size() + 1);
    std::string kind = ceiling.cause.kind == Cause::none ? "ordinary start time" : name_of(ceiling.cause.kind);
    std::ranges::replace(kind, '_', ' ');
    table.rows.push_back({number, kind + (ceiling.cause.subject.empty() ? "" : " (" + ceiling.cause.subject + ')'),
                          ceiling.load.users > 0 ? ceiling.load.text() : "nobody", ceiling.missed,
                          ceiling.lifted.empty() ? "no setting" : ceiling.lifted});
    causes.items.push_back(ceiling.cause.sentence);
  }
  if (!table.rows.empty()) {
    document.add(table);
    document.add(causes);
    if (table.rows.size() > 1) document.paragraph("Each later ceiling assumes that those before it are lifted.");
  }
  if (ceilings.clear_up_to == 0) return;
  document.paragraph(fmt::format("Nothing {}breaks up to {} {}s, where the search stopped.",
                                 table.rows.empty() ? "" : "else ", ceilings.clear_up_to, noun));
}

Document summary_of(const LimitResult& result) {
  const Result& run = result.result;
  Document document{fmt::format("{}: limit, from {} simulations with seed {}", run.name, result.simulations, run.seed)};
  add_limit_verdict(document, result);
  add_ceilings(document, result.ceilings, result.given.noun);
  document.heading("With " +
                   (result.most.users > 1 ? result.most.count_text(result.most.users) : "one " + result.given.noun));
  add_verdict(document, run);
  add_caveats(document, run);
  return document;
}

}  // namespace analysis
