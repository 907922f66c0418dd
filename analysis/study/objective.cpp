#include "analysis/study/objective.hpp"

#include <fmt/core.h>

#include "io/text.hpp"

namespace analysis {

Objective Objective::parse(const Metric& metric, std::string_view text) {
  text = io::trim(text);
  struct Sign {
    std::string_view text;
    bool at_most;
    bool strict;
  };
  for (const Sign sign : {Sign{"<=", true, false},
                          {"≤", true, false},
                          {">=", false, false},
                          {"≥", false, false},
                          {"<", true, true},
                          {">", false, true}}) {
    if (!text.starts_with(sign.text)) continue;
    const models::Unit unit = metric.unit == models::Unit::count ? models::Unit::number : metric.unit;
    return {metric.name,
            metric.unit,
            sign.at_most,
            sign.strict,
            models::parse_value(text.substr(sign.text.size()), unit),
            sign.at_most && metric.blames == Cause::spending};
  }
  throw models::ValueError(fmt::format("needs <=, <, >= or > and a value, in quotes; did you mean \"<= {}\"?", text));
}

std::string Objective::text() const {
  return fmt::format("{}{} {}", at_most ? '<' : '>', strict ? "" : "=", models::show_value(limit, unit));
}

bool Objective::allows(double value) const { return value == limit ? !strict : (value < limit) == at_most; }

void declare_objectives(models::Section& root, std::vector<Objective>& objectives, const std::vector<Metric>& metrics) {
  root.entries("objectives",
               "What must hold, by metric name. One is met when the unfavourable end of its interval meets it.",
               [&](models::Section& map, const std::string& name) {
                 map.custom(name, models::Parameter::Kind::text, {"A bound on the metric, such as \"<= 150s\"."},
                            [&](const io::Node& node) {
                              objectives.push_back(Objective::parse(
                                  metrics[models::index_of(name, models::names_of(metrics))], node.text));
                            });
               });
}

}  // namespace analysis
