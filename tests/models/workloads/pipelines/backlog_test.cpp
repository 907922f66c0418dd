#include "io/file.hpp"
#include "tests/support/scenarios.hpp"

// argoproj/argo-workflows issue 10654: 10 s for a run alone, and about 6 minutes for each of 600 in 4 minutes.
TEST_CASE("Argo: no stock limit explains a reported backlog; a limit of one pod a second would") {
  const std::string scenario = io::read_file(test::source_path("tests/cases/clusters/argo-backlog.yaml"));
  const auto mean_run = [&](const test::Settings& settings) {
    return test::run(scenario, settings).metrics.value("pipelines.tiny.duration.mean");
  };
  CHECK(mean_run({}) == test::within(0.05, 10));
  CHECK(mean_run({"pipeline_engine.controller.pods_per_second=1"}) == test::within(0.1, 360));
}
