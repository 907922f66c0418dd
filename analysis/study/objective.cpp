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
            sign.at_most && metric.spending};
  }
  throw models::ValueError(fmt::format("needs <=, <, >= or > and a value, in quotes; did you mean \"<= {}\"?", text));
}

std::string Objective::text() const {
  return fmt::format("{}{} {}", at_most ? '<' : '>', strict ? "" : "=", models::show_value(limit, unit));
}

bool Objective::allows(double value) const { return value == limit ? !strict : (value < limit) == at_most; }

void declare_objectives(models::Section& root, std::vector<Objective>& objectives, const std::vector<Metric>& metrics,
                        const std::vector<Cohort>& cohorts) {
  std::vector<const Metric*> bounded;
  root.entries("objectives",
               "What must hold, by metric name. One is met when the unfavourable end of its interval meets it.",
               [&](models::Section& map, const std::string& name) {
                 map.custom(name, models::Parameter::Kind::text, {"A bound on the metric, such as \"<= 150s\"."},
                            [&](const io::Node& node) {
                              const Metric& metric = metrics[models::index_of(name, models::names_of(metrics))];
                              objectives.push_back(Objective::parse(metric, node.text));
                              bounded.push_back(&metric);
                            });
               });
  const auto family = [](const Metric* metric) { return metric->in_cohort.substr(0, metric->in_cohort.find('.')); };
  for (size_t i = 0; i < bounded.size(); ++i) {
    if (!objectives[i].at_most || bounded[i]->in_cohort.empty()) continue;
    objectives[i].in_cohort = bounded[i]->in_cohort;
    for (size_t index = 0; index < cohorts.size(); ++index) {
      const size_t group = cohorts[index].group;
      const auto is_its_own = [&](const Metric* other) {
        return other->group == group && family(other) == family(bounded[i]);
      };
      const bool covered = bounded[i]->group ? bounded[i]->group == group : std::ranges::none_of(bounded, is_its_own);
      if (covered) objectives[i].cohorts.push_back(index);
      objectives[i].for_all_groups &= covered;
    }
  }
  for (const Metric& metric : metrics) {
    if (metric.left_undone && !bounded.empty() && std::ranges::count(bounded, &metric) == 0)
      objectives.push_back(Objective::parse(metric, "<= 0"));
  }
}

}  // namespace analysis
