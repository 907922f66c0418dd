#include "tests/support/scenarios.hpp"

namespace test {

analysis::Study study(const std::string& scenario, const Settings& settings) {
  if (!contains(scenario, ":")) return analysis::Study::load(scenario, models::Layers::open(scenario).with(settings));
  models::Layers layers;
  layers.add({.name = "test.yaml", .root = io::parse_yaml(scenario, "test.yaml")});
  return analysis::Study::load("test", layers.with(settings));
}

analysis::Result run(const std::string& scenario, const Settings& settings, int replications) {
  return analysis::run(study(scenario, settings), {.replications = replications, .jobs = 2});
}

analysis::Result bill(const std::string& scenario, const Settings& settings) {
  return analysis::run(study(scenario, settings), {.replications = 1, .bills = true});
}

double mean_between(const analysis::Result& result, const std::string& series, double from, double to) {
  const std::vector<double>& times = result.timeline.times;
  double area = 0;
  double length = 0;
  for (size_t i = 0; i < times.size(); ++i) {
    const double span = times[i] > from && times[i] <= to ? times[i] - (i == 0 ? 0 : times[i - 1]) : 0;
    area += span * result.timeline[series].at(i);
    length += span;
  }
  return area / length;
}

double time_to_ready(const models::Visit& visit) { return (visit.ended - visit.arrived).value; }
double waited(const models::Visit& visit, models::Wait wait) { return visit.waits[static_cast<size_t>(wait)].value; }

}  // namespace test
