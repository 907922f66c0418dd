#include <fmt/format.h>

#include "analysis/report/sections.hpp"

namespace analysis {
namespace {

// The ceiling that growth meets first, if the search found one.
void add_first_ceiling(Document& document, const Ceilings& ceilings, const Result& result) {
  if (ceilings.found.empty()) return add_what_breaks(document, result);
  document.paragraph("What breaks first: " + ceilings.found.front().cause.sentence, Tone::caution);
}

void add_ceilings_to_scale(Document& document, const Ceilings& ceilings, const Load& given) {
  add_ceilings(document, ceilings);
  if (ceilings.found.empty()) return;
  const auto bar = [&](std::string label, int users) {
    return Document::Bars::Bar{std::move(label), 1.0 * users, given.count_text(users)};
  };
  Document::Bars bars{{bar("planned", given.users)}};
  for (const Ceiling& ceiling : ceilings.found)
    bars.bars.push_back(bar(fmt::format("ceiling {}", bars.bars.size()), ceiling.load.users));
  document.add(bars);
}

// A `full` report has more than the terminal shows.
void add_sized(Document& document, const Sized& sized, bool full) {
  add_size_verdict(document, sized);
  if (full) {
    if (!sized.feasible) document.paragraph("What follows is the design that came closest: " + sized.design.text + '.');
    document.add(key_figures(sized.result));
    add_first_ceiling(document, sized.ceilings.value_or(Ceilings{}), sized.result);
    add_extrapolation(document, sized.result);
  }
  for (const std::string& caution : sized.cautions) document.paragraph(caution, Tone::caution);
  if (full) add_bill_of_materials(document, sized.result);
  if (sized.feasible) {
    add_design(document, sized);
    if (!full) add_cost(document, sized.result, false);
    document.heading(sized.headroom.empty() ? "How it does" : "With a node lost");
    add_headroom(document, sized);
    document.heading("What to change");
    add_settings(document, sized);
  }
  if (!sized.alternatives.empty()) document.heading("Alternatives");
  add_alternatives(document, sized);
  if (sized.ceilings) add_ceilings_to_scale(document, *sized.ceilings, sized.load);
  if (sized.sensitivity) add_sensitivity(document, *sized.sensitivity);
}

void add_designs(Document& document, const AdviceResult& result, bool full) {
  const std::vector<Sized>& designs = result.sizes.designs;
  const bool advised = !result.advice.empty();
  for (size_t i = 0; i < designs.size(); ++i) {
    if (designs.size() > 1 || advised || !full)
      document.add(
          Document::Heading{advised ? heading_of(result.advice[i]) : designs[i].load.text(), Document::Rank::part});
    if (advised) add_comparison(document, result.advice[i]);
    add_sized(document, designs[i], full);
  }
}

void add_reference_architectures(Document& document, const SizeResult& result) {
  const auto feasible = std::ranges::count(result.designs, true, &Sized::feasible);
  document.paragraph(result.feasible()
                         ? "Each head count has a design that meets the objectives."
                         : fmt::format("Only {} of {} head counts have a design that meets the objectives.", feasible,
                                       result.designs.size()),
                     result.feasible() ? Tone::good : Tone::bad);
  add_reference_table(document, result);
  Document::Table table{{"users", "what breaks first"}};
  for (const Sized& sized : result.designs) {
    std::string breaks = sized.feasible ? sized.result.bottleneck.sentence : sized.reason;
    if (sized.feasible && sized.ceilings && !sized.ceilings->found.empty())
      breaks = sized.ceilings->found.front().cause.sentence;
    table.rows.push_back({std::to_string(sized.load.users),

                          breaks});
  }
  document.add(table);
  const Sized& largest = largest_of(result);

  add_extrapolation(document, largest.result);
}

}  // namespace

Document report_of(const SweepResult& result) {
  Document document = summary_of(result);
  document.title = "Sweep of " + document.title;
  for (Chart& chart : sweep_charts(result)) document.add(std::move(chart));
  return document;
}

Document report_of(const CompareResult& result) {
  Document document = summary_of(result);
  document.title = "Comparison of " + document.title;
  document.heading("Side by side");
  for (Chart& chart : compare_charts(result)) document.add(std::move(chart));
  for (const auto& [letter, side] : {std::pair{'A', &result.a}, {'B', &result.b}}) {
    document.add(Document::Heading{fmt::format("{}: {}", letter, side->name), Document::Rank::part});
    add_overview(document, *side);
    add_cost(document, *side);
  }
  return document;
}

Document report_of(const LimitResult& result) {
  const Result& run = result.result;
  Document document{"Capacity limit: " + run.name};
  add_limit_verdict(document, result);
  document.add(key_figures(run));
  add_first_ceiling(document, result.ceilings, run);
  add_extrapolation(document, run);
  add_bill_of_materials(document, run);
  add_ceilings_to_scale(document, result.ceilings, result.given);
  document.add(Document::Heading{fmt::format("At a head count of {}", run.registered_users), Document::Rank::part});
  add_verdict(document, run);
  add_evidence(document, run);
  return document;
}

Document report_of(const AdviceResult& result) {
  const SizeResult& sizes = result.sizes;
  Document document{"Cluster sizing: " + sizes.name};
  if (sizes.designs.empty()) return document;
  const bool several = sizes.designs.size() > 1;
  add_budget(document, sizes);
  add_recommendations(document, result);
  add_grounds(document, result);
  if (several && result.advice.empty()) add_reference_architectures(document, sizes);
  if (several) add_confidence(document, sizes);
  add_designs(document, result, true);
  const Sized& largest = largest_of(sizes);
  document.add(Document::Heading{"The evidence for " + largest.load.text(), Document::Rank::part});
  add_verdict(document, largest.result);
  if (!several) add_confidence(document, sizes);
  add_evidence(document, largest.result);
  return document;
}

Document summary_of(const AdviceResult& result) {
  const SizeResult& sizes = result.sizes;
  Document document{
      fmt::format("{}: size, from {} simulations with seed {}", sizes.name, sizes.simulations, sizes.seed)};
  if (sizes.designs.empty()) return document;
  add_budget(document, sizes);
  add_recommendations(document, result);
  if (sizes.designs.size() > 1 && result.advice.empty()) add_reference_table(document, sizes);
  add_designs(document, result, false);
  add_grounds(document, result);
  add_confidence(document, sizes);
  add_caveats(document, largest_of(sizes).result);
  return document;
}

}  // namespace analysis
