#include "analysis/cost/bill.hpp"

#include <fmt/format.h>

#include "analysis/report/sections.hpp"
#include "io/error.hpp"
#include "tests/support/properties.hpp"

namespace {

using test::within;

// Two nodes for good, with 100 GiB disks at $0.08, and ten users with 10 GiB each.
const std::string two_nodes = R"(
platform: {preset: jupyterhub}
cluster: {preset: eks, pools: {main: {type: m6i.2xlarge, min: 2, disk: 100Gi}}}
users: {all: {count: 10, arrival: {within: 1m}}}
)";

double monthly(const std::string& scenario, const test::Settings& settings = {}, const std::string& item = "") {
  const analysis::Estimate amount = test::bill(scenario, settings).metrics["cost.monthly" + item];
  REQUIRE(amount.interval);
  return amount.interval->value;
}

models::Machine machine_of(const std::string& pool, const test::Settings& settings = {}) {
  return test::study("cluster: {pools: {main: " + pool + "}}\nusers: {all: {count: 1, arrival: {within: 1m}}}\n",
                     settings)
      .scenario.cluster.pools.front()
      .machine;
}

void check_sums(const analysis::Result& result) {
  const analysis::Estimates& metrics = result.metrics;
  const double total = metrics.value("cost.monthly");
  const auto sum_of = [&](const auto& names) {
    double sum = 0;
    for (const char* name : names) sum += metrics.value(std::string("cost.monthly.") + name);
    return sum;
  };
  double pools = metrics.value("cost.monthly.outside_pools");
  for (const analysis::MachineFacts& pool : result.pools) pools += metrics.pool(pool.name).value("cost.monthly");
  double groups = metrics.value("cost.monthly.shared");
  for (const std::string& group : result.groups) groups += metrics.value("groups." + group + ".cost.monthly");
  for (const double sum : {sum_of(analysis::Bill::item_names), sum_of(analysis::Bill::cause_names), pools, groups})
    CHECK(sum == within(1e-9, total));
}

}  // namespace

TEST_CASE("bill: each item is its quantity times its list price") {
  CHECK(monthly(two_nodes, {}, ".machines") == within(1e-9, 2 * 0.384 * 730));
  CHECK(monthly(two_nodes, {}, ".boot_disks") == within(1e-9, 2 * 100 * 0.08));
  CHECK(monthly(two_nodes, {}, ".homes") == within(1e-9, 10 * 10 * 0.08));
  CHECK(monthly(two_nodes) == within(1e-9, (2 * 0.384 + 0.0225 + 0.1) * 730 + 16 + 8));
  CHECK(monthly(two_nodes, {"platform.pod.home=shared", "cluster.volumes.shared_size=1Ti"}, ".homes") ==
        within(1e-9, 1024 * 0.3));
}

TEST_CASE("bill: discounts, commitments, spot machines and the user's own prices") {
  CHECK(monthly(two_nodes, {"cost.discount=10%"}, ".machines") == within(1e-9, 0.9 * 2 * 0.384 * 730));
  CHECK(monthly(two_nodes, {"cluster.pools.main.committed=1"}, ".machines") == within(1e-9, (0.384 + 0.1516) * 730));
  CHECK(monthly(two_nodes, {"cluster.pools.main.committed=3"}, ".machines") == within(1e-9, 3 * 0.1516 * 730));
  CHECK(monthly(two_nodes, {"cluster.pools.main={spot: 50%, spot_reclaims: 0}"}, ".machines") ==
        within(1e-9, (0.384 + 0.16128) * 730));
  const test::Scratch scratch;
  const std::string sheet = scratch.write("prices.csv", "Item,Price\nm6i.2xlarge,$0.30\nhome_volume,0.05\n");
  CHECK(monthly(two_nodes, {"cost.prices=" + sheet, "cost.discount=50%"}, ".machines") == within(1e-9, 2 * 0.3 * 730));
  CHECK(monthly(two_nodes, {"cost.prices=" + sheet}, ".homes") == within(1e-9, 10 * 10 * 0.05));
  CHECK_THROWS_WITH_AS(test::study(two_nodes, {"cost.prices={m6i.2xlrge: 1}"}), doctest::Contains("m6i.2xlarge"),
                       io::InputError);
}

TEST_CASE("bill: a node is worth committing to if it runs for more of the month than the commitment costs") {
  // Three years cost 39% of on demand. The second node runs 12 hours a day and the third only 6.
  const auto result = test::bill(
      two_nodes,
      {"cluster.pools.main={min: 1, max: 3, schedule_resizes: true, schedule: {'00:00': 3, '06:00': 2, '12:00': 1}}",
       "run.start=Mon 00:00"});
  CHECK(result.metrics.value("pools.main.worth_committing") == 2);
}

TEST_CASE("bill: subscriptions count the cores of the pools that run users, and physical GPUs") {
  const test::Settings settings{
      "cluster.pools.gpu={type: g4dn.xlarge, min: 3, time_slices: 4}",
      "cluster.pools.tools={type: m6i.8xlarge, min: 1, taints: [infra]}",
      "subscriptions={pairs: {each: 4, yearly_price: 1200}, cards: {counts: gpus, hourly_price: 0.5}}"};
  const auto metrics = test::bill(two_nodes, settings).metrics;
  CHECK(metrics.value("subscriptions.pairs.count") == (2 * 8 + 3 * 4) / 4);
  CHECK(metrics.value("subscriptions.cards.count") == 3);
  CHECK(metrics.value("cost.monthly.subscriptions") == within(1e-9, 7 * 100 + 3 * 0.5 * 730));
}

TEST_CASE("bill: a missing price makes its line unknown and the total a lower bound") {
  for (const char* setting : {"cluster.pools.main.cpu=7", "cluster.region=eu-west-1",
                              "cluster.pools.main={committed: 1, type: m6i.xlarge}"}) {
    const auto metrics = test::bill(two_nodes, {setting, "cost.term=1y"}).metrics;
    CHECK_FALSE(metrics["cost.monthly"].interval);
    CHECK_FALSE(metrics["cost.monthly.machines"].interval);
    CHECK(metrics.value("cost.monthly.cluster_fee") == within(1e-9, 73));
    CHECK(analysis::monthly_text(metrics).starts_with("at least $"));
  }
}

TEST_CASE("catalogue: another shape has that shape's name and price, or none") {
  const models::Machine larger = machine_of("{type: n2-highmem-8, cpu: 64, memory: 512Gi, min: 1}");
  CHECK(larger.type == "n2-highmem-64");
  CHECK(*larger.prices.on_demand == within(1e-3, 8 * 0.52406));
  CHECK(*machine_of("{type: n2-highmem-8, cpu: 6, memory: 24Gi, min: 1}").prices.on_demand ==
        within(1e-9, 6 * 0.033174 + 24 * 0.004446));
  CHECK(machine_of("{type: m6i.xlarge, gpus: 1, min: 1}").type.empty());
  CHECK_FALSE(machine_of("{type: m6i.xlarge, memory: 100Gi, min: 1}").prices.on_demand);
  CHECK(machine_of("{type: Standard_D2as_v5, min: 1}").prices.on_demand == 0.086);
  CHECK(machine_of("{type: n2-highmem-8, min: 1}", {"cluster.region=europe-west3"}).prices.on_demand > 0.6);
  CHECK_THROWS_AS(machine_of("{type: n2-highmem-8, min: 1}", {"cluster.region=europe-wst3"}), io::InputError);
  CHECK(test::bill(test::case_path("clusters/t4-price")).metrics.value("cost.workers") ==
        within(1e-6, 10 * (0.19 + 0.35)));
}

TEST_CASE("bill: standing pods, abandoned servers and a higher minimum are paid for all month") {
  const auto standing =
      test::bill(test::case_path("clusters/kubeflow-month"), {"platform.per_user={pods: 2, requests: {cpu: 500m}}"})
          .metrics;
  CHECK(standing.value("cost.monthly.machines") >= 13 * 0.384 * 730);  // 100 cores, on nodes with 7.7

  const std::string hub = "jupyterhub-class";
  const double usual = monthly(hub, {}, ".machines");
  const double left = monthly(hub, {"users.students.abandon=80%", "platform.culler.timeout=8h"}, ".machines");
  CHECK(left - usual == within(0.05, 22 * 5 * 8 * 0.52406));  // five more nodes for eight more hours
  CHECK(monthly(hub, {"users.students.abandon=80%", "platform.culler.timeout=never"}, ".machines") ==
        within(0.01, 6 * 730 * 0.52406));
  CHECK(monthly(hub, {"cluster.pools.users.min=6"}, ".machines") == within(1e-9, 6 * 730 * 0.52406));
}

TEST_CASE("bill: placeholders and the lead time of the first nodes count as warming up") {
  const test::Settings warm{"autoscaling.placeholders.p={fills: users, count: 6, schedule: {1m: 0}}",
                            "cluster.pools.users.lead=30m"};
  CHECK(monthly("jupyterhub-class", warm, ".warm_up") >= 22 * 5 * 0.5 * 0.52406);
}

TEST_CASE("bill: the month is within 3% of simulating every day of it, and its parts add up" *
          doctest::test_suite("long")) {
  test::check_property(12, [] {
    const std::string scenario = fmt::format(
        "run: {{start: Mon 09:00}}\nplatform: {{preset: jupyterhub, pod: {{home: shared}}, culler: {{timeout: "
        "{}}}}}\nautoscaling: {{kind: {}}}\n"
        "cluster: {{preset: eks, load_balancers: 0, fee: 0, pools: {{cpu: {{type: m6i.xlarge, min: {}, max: 30}}, gpu: "
        "{{type: g4dn.xlarge, max: 9, taints: [gpu]}}}}}}\n"
        "users:\n  a: {{count: {}, arrival: {{within: 20m}}, requests: {{memory: 2Gi}}, session: {}h, abandon: {}}}\n"
        "  b: {{count: {}, arrival: {{within: 20m}}, requests: {{gpus: 1}}, pools: [gpu], session: 2h}}\n",
        test::one_of({"1h", "8h", "never"}), test::one_of({"cluster-autoscaler", "karpenter"}), test::between(0, 2),
        test::between(20, 60), test::between(1, 7), test::one_of({"0", "100%"}), test::between(1, 6));
    const test::Settings calm{"platform.pod.do_not_disrupt=true"};
    const analysis::Result day = test::bill(scenario, calm);
    check_sums(day);
    // Four weeks have 20 working days, so 730 hours have 21.7.
    const auto whole =
        test::run(scenario, {calm.front(), "run.duration=28d", "users.a.arrival={timetable: {Mon-Fri 09:00: 20m}}",
                             "users.b.arrival={timetable: {Mon-Fri 09:00: 20m}}"});
    INFO(scenario);
    CHECK(day.metrics.value("cost.monthly") == within(0.03, whole.metrics.value("cost.total") * 730 / 672));
  });
}

TEST_CASE(
    "bill: a timetable's month is its week, however much of it the run covers, and courses add up to their group") {
  const std::string scenario = "university-term";
  const analysis::Result week = test::bill(scenario);
  check_sums(week);
  CHECK(test::bill(scenario, {"run.duration=2d"}).metrics.value("cost.monthly") ==
        within(0.03, week.metrics.value("cost.monthly")));
  double courses = 0;
  for (const analysis::CohortResult& cohort : week.cohorts) {
    if (cohort.kind == analysis::Cohort::Kind::course && cohort.name.starts_with("intro"))
      courses += cohort.metrics.value("cost.monthly");
  }
  CHECK(courses == within(1e-9, week.metrics.value("groups.intro.cost.monthly")));
}

TEST_CASE("bill: any scenario has a month, whose parts add up" * doctest::test_suite("long")) {
  test::check_property(25, [] {
    const std::string scenario = test::random_scenario();
    INFO(scenario);
    check_sums(
        test::bill(scenario, {"cluster.pools.b.price=1", "cluster.control_plane.price=1", "cluster.infra.price=1"}));
  });
}
