
#include <fmt/format.h>

#include "analysis/report/sections.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

using models::Unit;

const Option* recommended_in(const Advice& advice) {
  const auto found = std::ranges::find(advice.options, advice.recommended, &Option::name);
  return found == advice.options.end() ? nullptr : &*found;
}

std::string month_of(const Option& option) { return option.monthly ? money(option.monthly) : "-"; }

void add_losses(Document& document, const Advice& advice) {
  Document::Table table{{"", "sessions interrupted", "never back", "slowest back in", "available meanwhile", "uptime"}};
  for (const Option& option : advice.options) {
    if (!option.loss) continue;
    const ServerLoss& loss = *option.loss;
    table.header[0] = "a server lost for " + show_value(loss.repair_time, Unit::seconds);
    table.rows.push_back({option.name, fmt::format("{:.0f}", loss.interrupted),
                          fmt::format("{:.0f}", loss.not_recovered),
                          loss.recovery ? show_value(*loss.recovery, Unit::seconds) : "-",
                          fmt::format("{:.1f}%", 100 * loss.availability), percent_text(loss.uptime)});
  }
  if (!table.rows.empty()) document.add(table);
}

}  // namespace

std::string heading_of(const Advice& advice) {
  return fmt::format("{}: {} people", io::sentence_case(advice.when), advice.team);
}

void add_recommendations(Document& document, const AdviceResult& result) {
  if (result.advice.empty()) return;
  Document::Table table{{"", "people", "simplest that passes", "machines for sessions", "all machines, a month"}};
  for (const Advice& advice : result.advice) {
    const Option* option = recommended_in(advice);
    if (advice.planned) {
      document.paragraph(option == nullptr ? "NOT FEASIBLE. " + advice.reason
                                           : fmt::format("Recommended for {} people ({}): {}, on {}. {}", advice.team,
                                                         advice.when, option->title, option->machines, advice.reason),
                         option == nullptr ? Tone::bad : Tone::good);
    }
    auto& row = table.rows.emplace_back(std::vector{advice.when, std::to_string(advice.team)});
    table.tones.push_back(option == nullptr ? Tone::bad : Tone::plain);
    if (option == nullptr) {
      row.insert(row.end(), {"NONE", "", ""});
    } else {
      row.insert(row.end(), {option->title, option->machines, month_of(*option)});
    }
  }
  document.add(table);
}

void add_comparison(Document& document, const Advice& advice) {
  if (!advice.load.empty()) document.paragraph(advice.load);
  Document::Table table{{"", "architecture", "machines for sessions", "a month", "ready, p90", "slowdown", "killed"}};
  Document::List reasons;
  for (const Option& option : advice.options) {
    const bool chosen = option.name == advice.recommended;
    const auto of = [&](const char* name) { return option.metrics[name].interval ? option.metrics[name].text() : "-"; };
    table.rows.push_back({chosen         ? "CHOSEN"
                          : option.meets ? "passes"
                                         : "FAILS",
                          option.name, option.workers, month_of(option), of("time_to_ready.p90"),
                          of("usage.slowdown.mean"), of("usage.out_of_memory")});
    table.tones.push_back(chosen ? Tone::good : option.meets ? Tone::plain : Tone::bad);
    if (!option.meets) reasons.items.push_back(option.name + ": " + option.reason);
  }
  document.add(table);
  if (!reasons.items.empty()) document.add(reasons);
  add_losses(document, advice);
}

void add_grounds(Document& document, const AdviceResult& result) {
  if (result.advice.empty()) return;
  const io::Node& scenario = result.sizes.designs.front().result.scenario;
  const io::Node& failures = scenario["sizing"]["failures"];
  if (const std::string& caveat = scenario["platform"]["caveat"].text; !caveat.empty())
    document.paragraph(caveat, Tone::caution);
  document.paragraph(
      fmt::format("Uptime takes each server that runs sessions to be up {} of the time (sizing.failures), and every "
                  "loss to come at the peak; supporting machines are taken never to fail. The order "
                  "of simplicity is this program's, not the vendor's. Staff time and licences are not counted.",
                  failures["server_uptime"].text),
      Tone::caution);
}

}  // namespace analysis
