#include "analysis/metrics/track.hpp"
#include "tests/support/scenarios.hpp"

using namespace analysis;
using test::within;

TEST_CASE("a prediction interval holds the next value nine times in ten") {
  sim::Stream stream(3);
  int held = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    std::vector<double> values(20);
    for (double& value : values) value = sim::normal_quantile(stream.uniform());
    const Interval interval = predict_next(std::span(values).first(19));
    held += values.back() >= interval.low && values.back() <= interval.high ? 1 : 0;
  }
  CHECK(held / 4000.0 == within(0.02, 0.9));
}

TEST_CASE("peaks are found where a mixture has them, and not in plain noise") {
  sim::Stream stream(4);
  const auto peaks_of = [&](double late_share) {
    std::vector<double> values(3000);
    for (double& value : values)
      value = (stream.chance(late_share) ? 130 : 100) + 3 * sim::normal_quantile(stream.uniform());
    std::ranges::sort(values);
    return find_peaks(values, 300);
  };
  CHECK(peaks_of(0).size() == 1);
  const std::vector<Peak> two = peaks_of(0.25);
  REQUIRE(two.size() == 2);
  CHECK(two[1].at == within(0.01, 130));
  CHECK(two[1].share == within(0.1, 0.25));
}

TEST_CASE("a long timeline keeps totals and peaks as it thins") {
  TimelineWriter writer;
  for (int tick = 0; tick <= 10000; ++tick) {
    writer.begin_row(sim::seconds(5.0 * tick));
    writer.put(TimelineWriter::Kind::total, 15.0 * tick, [] { return "rate"; });
    writer.put(TimelineWriter::Kind::count, tick == 777 ? 9 : 1, [] { return "count"; });
  }
  const Timeline timeline = writer.finish();
  CHECK(timeline.times.size() <= 2048);
  CHECK(timeline.times.back() == 50000);
  CHECK(std::ranges::count(timeline["rate"], 3.0) == std::ssize(timeline.times));
  CHECK(std::ranges::max(timeline["count"]) == 9);
}

TEST_CASE("an objective counts a user who never got in as infinitely late, and an unknown metric as missed") {
  const Result result = test::run(test::bare, {"users.all.count=20", "objectives.time_to_ready.p75=<= 1s",
                                               "objectives.time_to_ready.p90=<= 1h", "objectives.cost.total=<= 1000"});
  CHECK(result.metrics.value("time_to_ready.p90") < 1);
  CHECK(result.objectives.at(0).met);
  CHECK_FALSE(result.objectives.at(1).met);
  CHECK_FALSE(result.objectives.at(2).met);
}
