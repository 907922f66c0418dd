#include "models/replicas/hpa_rules.hpp"

#include "io/file.hpp"
#include "models/replicas/hpa_manifest.hpp"
#include "parameters/values.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/paths.hpp"

namespace {

using namespace models;
using sim::seconds;
using Phase = PodReading::Phase;
using Type = HpaMetric::Type;
using Target = HpaMetric::Target;

const HpaSettings settings{seconds(15), 0.1, seconds(300), seconds(300), seconds(30)};
constexpr Tolerance usual{0.1, 0.1};
constexpr sim::Time now = seconds(1000);

// Each requests 1000 and started long ago.
PodReading ready(std::optional<double> value) { return {Phase::ready, value, 1000, {}, {}, now}; }
PodReading unready(double value) { return {Phase::running, value, 1000, {}, {}, now}; }
const PodReading silent = ready(std::nullopt);
const PodReading failed{Phase::gone};

std::optional<int> by_cpu(int current, const std::vector<PodReading>& pods, double percent) {
  return propose_from_pods({Type::resource, "cpu", Target::utilization, percent}, pods, current, usual, settings, now);
}
std::optional<int> by_pods(const std::vector<PodReading>& pods, double goal, Tolerance tolerance = usual) {
  return propose_from_pods({Type::pods, "qps", Target::average_value, goal}, pods, 3, tolerance, settings, now);
}
int by_value(Target target, double goal, double value, int current, int ready_pods) {
  return propose_from_value({Type::object, "qps", target, thousandths(goal)}, thousandths(value),
                            {current, current, ready_pods}, usual);
}

HpaSpec spec_of(const std::string& yaml) { return read_hpas(io::parse_yaml_documents(yaml, "hpa.yaml")).at(0); }

int limited(int current, int wanted, const std::string& behavior, const std::vector<int>& earlier = {}) {
  const HpaSpec spec = spec_of("{maxReplicas: 1000, behavior: " + behavior + "}");
  ScaleHistory history(spec, settings);
  for (const int change : earlier) history.record_change(now - seconds(10), change);
  return history.limit(now, current, wanted);
}
std::string policy(const char* type, int value) {
  return std::string("{type: ") + type + ", value: " + std::to_string(value) + ", periodSeconds: 60}";
}
std::string up(const std::string& policies) { return "{scaleUp: {policies: [" + policies + "]}}"; }
std::string down(const std::string& policies) { return "{scaleDown: {policies: [" + policies + "]}}"; }

}  // namespace

TEST_CASE("HPA: proposals match upstream's replica_calculator_test.go") {
  CHECK(by_cpu(3, {ready(300), ready(500), ready(700)}, 30) == 5);
  CHECK(by_cpu(3, {unready(300), ready(500), ready(700)}, 30) == 4);
  CHECK(by_cpu(3, {ready(400), unready(500), unready(700)}, 30) == 3);
  CHECK(by_cpu(2, {ready(500), ready(700), failed, failed}, 30) == 4);
  CHECK(by_cpu(5, {ready(100), ready(300), ready(500), ready(250), ready(250)}, 50) == 3);
  CHECK(by_cpu(5, {ready(100), ready(300), ready(500), unready(250), unready(250)}, 50) == 2);
  CHECK(by_cpu(4, {ready(400), ready(95), silent, silent}, 100) == 3);
  CHECK(by_cpu(2, {ready(1900), silent}, 100) == 2);
  CHECK(by_cpu(3, {unready(100), ready(2000), silent}, 50) == 4);
  CHECK(by_pods({ready(20000), ready(10000), ready(30000)}, 15000) == 4);
  CHECK(by_pods({ready(50000), ready(10000), unready(30000)}, 15000) == 6);
  CHECK(by_pods({ready(20000), ready(21000), ready(21000)}, 20000) == 3);
  CHECK(by_pods({ready(20000), ready(21000), ready(21000)}, 20000, {0.1, 0.01}) == 4);
  CHECK(by_value(Target::value, 15, 20, 3, 3) == 4);
  CHECK(by_value(Target::value, 10, 50, 3, 1) == 5);
  CHECK(by_value(Target::average_value, 5, 20, 3, 3) == 4);
  CHECK(by_value(Target::value, 4.4, 8.6, 3, 1) == 2);
  CHECK(by_value(Target::average_value, 2.867, 8.6, 5, 5) == 3);
}

TEST_CASE("HPA: rate limits match upstream's horizontal_test.go") {
  CHECK(limited(3, 1000, "null") == 6);
  CHECK(limited(10, 50, "{}") == 20);
  CHECK(limited(10, 500, up(policy("Pods", 100) + ", " + policy("Percent", 100))) == 110);
  CHECK(limited(100, 500, up(policy("Percent", 200)), {15}) == 255);
  CHECK(limited(6, 24, up(policy("Percent", 300)), {4, -2}) == 16);
  CHECK(limited(100, 2, down(policy("Pods", 20) + ", " + policy("Percent", 1))) == 80);
  CHECK(limited(100, 0, down(policy("Percent", 50)), {-12}) == 56);
  CHECK(limited(100, 0, down(policy("Percent", 10)), {-30}) == 100);
}

TEST_CASE("HPA: selectPolicy takes the smaller change, or none") {
  const std::string both = "policies: [" + policy("Pods", 100) + ", " + policy("Percent", 100) + "]";
  CHECK(limited(10, 500, "{scaleUp: {selectPolicy: Min, " + both + "}}") == 20);
  CHECK(limited(10, 1, "{scaleDown: {selectPolicy: Disabled}}") == 10);
}

TEST_CASE("HPA: CPU from before a young pod was Ready is not counted") {
  const PodReading young{Phase::ready, 5000, 1000, now - seconds(60), now - seconds(10), now - seconds(15)};
  CHECK(by_cpu(2, {ready(500), young}, 50) == 2);
  CHECK_FALSE(by_cpu(1, {young}, 50).has_value());
}

TEST_CASE("HPA: a failed metric allows growth but not shrinking") {
  using Proposals = std::vector<std::optional<int>>;
  CHECK(combine_proposals(Proposals{2, 7, 4}, 5) == 7);
  CHECK(combine_proposals(Proposals{std::nullopt, 7}, 5) == 7);
  CHECK_FALSE(combine_proposals(Proposals{std::nullopt, 2}, 5).has_value());
}

TEST_CASE("HPA: the count it first saw holds for a window, and zero replicas turn it off") {
  const HpaSpec spec = spec_of("{minReplicas: 2, maxReplicas: 10}");
  ScaleHistory history(spec, settings);
  CHECK(history.decide(seconds(0), 8, 3) == 8);
  CHECK(history.decide(seconds(299), 8, 3) == 8);
  CHECK(history.decide(seconds(301), 8, 3) == 3);
  CHECK(history.decide(seconds(316), 0, 9) == 0);
  CHECK(history.decide(seconds(331), 12, std::nullopt) == 10);
}

TEST_CASE("HPA: a ReplicaSet removes the unscheduled, the unready, the cheap, the crowded and then the young") {
  const sim::Duration hour = sim::hours(1);
  const std::vector<RemovalFacts> order{{false, Phase::pending, 9},
                                        {true, Phase::pending, 9},
                                        {true, Phase::running, 9},
                                        {true, Phase::ready, -1, 1, hour},
                                        {true, Phase::ready, 0, 2, hour},
                                        {true, Phase::ready, 0, 1, seconds(60), {}, 0.9},
                                        {true, Phase::ready, 0, 1, hour * 1.1, {}, 0.1},
                                        {true, Phase::ready, 0, 1, hour, {}, 0.2}};
  for (size_t i = 1; i < order.size(); ++i) {
    CHECK(removed_before(order[i - 1], order[i]));
    CHECK_FALSE(removed_before(order[i], order[i - 1]));
  }
}

TEST_CASE("HPA: an autoscaling/v1 manifest keeps its other metrics and its behavior in annotations") {
  const HpaSpec spec = spec_of(R"(
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata:
  name: web
  annotations:
    autoscaling.alpha.kubernetes.io/metrics: '[{"type":"Pods","pods":{"metricName":"qps","targetAverageValue":"1k"}}]'
    autoscaling.alpha.kubernetes.io/behavior: '{"ScaleUp":null,"ScaleDown":{"StabilizationWindowSeconds":60}}'
spec: {maxReplicas: 4, targetCPUUtilizationPercentage: 60}
)");
  REQUIRE(spec.metrics.size() == 2);
  CHECK(spec.metrics[0].goal == 1e6);
  CHECK(spec.metrics[1].goal == 60);
  CHECK(spec.behavior->down.window == seconds(60));
  CHECK(spec_of("{maxReplicas: 4}").metrics.at(0).goal == 80);
}

TEST_CASE("HPA: a fault in a manifest is named with its line") {
  CHECK_THROWS_WITH_AS(spec_of("maxReplicas: 4\nbehaviour: {}"),
                       "line 2: behaviour is an unknown key; did you mean behavior?", ValueError);
  CHECK_THROWS_WITH_AS(spec_of("minReplicas: 5\nmaxReplicas: 4"),
                       "line 2: maxReplicas is '4'; it needs a whole number from 5 to 10000", ValueError);
}

TEST_CASE("HPA: published manifests are read as they are" * doctest::skip(test::no_shared_data())) {
  const auto read = [](const std::string& name) {
    return read_hpas(io::parse_yaml_documents(io::read_file(test::shared_path("configs/" + name)), name));
  };
  const std::vector<HpaSpec> cms = read("hpa-cmsweb-dbs.yaml");
  REQUIRE(cms.size() == 10);
  CHECK(cms[4].metrics.at(0).target == Target::value);
  CHECK(cms[4].metrics.at(0).goal == 800'000);
  CHECK(read("hpa-podinfo.yaml").at(0).metrics.at(1).goal == 200.0 * 1024 * 1024 * 1000);
  CHECK(read("hpa-podinfo-custom.yaml").at(0).metrics.at(0).type == Type::pods);
}
