#include "analysis/sizing/size.hpp"

#include "analysis/sizing/space.hpp"
#include "io/error.hpp"
#include "tests/support/classroom.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/paths.hpp"

using namespace analysis;
using test::classroom;
using test::contains;
using test::few_runs;

namespace {

Study fixed_pool(const std::vector<std::string>& assignments = {}) {
  return classroom({"sizing={strategies: fixed, node_types: m6i.xlarge}"}).with(assignments);
}

Sized sized(const Study& study) { return size(study, {}, few_runs).designs.front(); }

}  // namespace

TEST_CASE("a fixed pool gets the nodes that seat everyone and one to spare") {
  const Sized design = sized(fixed_pool());
  REQUIRE(design.feasible);
  CHECK(design.design.max_nodes == 20 / 4 + 1);
  CHECK(design.design.control_plane == "3 x m6i.xlarge");
  CHECK(*design.cost.monthly == test::within(1e-9, (0.192 * 730 + 100 * 0.08) * (6 + 3) + 0.0225 * 730));
  const Alternative& cheaper =
      *std::ranges::find(design.alternatives, analysis::Alternative::Role::cheaper, &Alternative::role);
  CHECK(cheaper.design.max_nodes == 5);
  CHECK(contains(cheaper.reason, "with a node lost in main"));
  CHECK(sized(fixed_pool({"sizing.headroom=false"})).design.max_nodes == 5);
}

TEST_CASE("the control plane is sized to cope with a node lost") {
  // Half a core for each of 5 nodes and 0.2 for itself: 1.03 cores on each of three nodes, 1.45 on each of two.
  const Study study = fixed_pool({"cluster.control_plane={skew: 0, costs: {per_node: 0.5, base: 0.2}}",
                                  "objectives.control_plane.idle_cores.min=>= 2.6"});
  CHECK(sized(study.with({"sizing.headroom=false"})).design.control_plane == "3 x m6i.xlarge");
  CHECK(sized(study).design.control_plane == "3 x m6i.2xlarge");
}

TEST_CASE("nothing is warmed if users can wait for a boot") {
  const Sized design = sized(classroom({"objectives.time_to_ready.p90=<= 4m", "users.class.arrival={within: 20m}",
                                        "users.class.session=30m", "sizing.node_types=m6i.xlarge"}));
  CHECK(design.design.warm_nodes == 0);
  CHECK(design.result.metrics.value("users.interrupted") == 0);
}

TEST_CASE("replicas and rate limits are raised only when they hold users back") {
  const Study busy =
      fixed_pool({"platform.services.portal={replicas: 2, request_cpu: 12s}", "platform.requests.page.service=portal",
                  "platform.journey={login: {send: [page]}, spawn: {starts_server: true}}"});
  CHECK(std::stoi(sized(busy).overlay["platform"]["services"]["portal"]["replicas"].text) > 20 * 12 / 60);
  CHECK_FALSE(sized(busy.with({"platform.services.portal.replicas=1"})).feasible);

  const Study limited = fixed_pool(
      {"platform.spawner.concurrent_limit=1", "objectives.users.throttled=<= 0", "users.class.arrival={every: 0.5s}"});
  CHECK(sized(limited).feasible);
  CHECK_FALSE(sized(limited.with({"sizing.rate_limits=false"})).feasible);
  CHECK(sized(fixed_pool()).overlay["platform"].is_null());
}

TEST_CASE("when nothing is feasible, size names the objective and the reason") {
  const Sized quota = sized(fixed_pool({"cluster.quota.cpu=20"}));
  CHECK_FALSE(quota.feasible);
  CHECK(contains(quota.reason, "Pool main may have only 5 nodes"));
  const Sized quick = sized(fixed_pool({"objectives.time_to_ready.p90=<= 0.1s"}));
  CHECK(quick.missed == "time_to_ready.p90 <= 0.1 s");
  const Sized cheap = sized(fixed_pool({"objectives.cost.total=<= 0.01"}));
  CHECK_FALSE(cheap.feasible);
  CHECK(cheap.missed.starts_with("cost.total"));
  CHECK(cheap.design.max_nodes == 6);
}

TEST_CASE("an objective on cost does not hide a design that meets it") {
  const double cost = sized(fixed_pool()).result.metrics.value("cost.total");
  CHECK(sized(fixed_pool({"objectives.cost.total=<= " + std::to_string(1.09 * cost)})).design.max_nodes == 6);
}

TEST_CASE("unpriced machines are sized, and their cost is unknown") {
  const Study study = classroom({"cluster.pools.main={type: null, cpu: 4, memory: 16Gi}"});
  const Sized design = sized(study);
  CHECK(design.design.min_nodes == 6);
  CHECK_FALSE(design.cost.total.interval);
  CHECK_FALSE(design.cost.monthly);
  CHECK_THROWS_AS(size(study, {.budget = Budget{5}}, few_runs), io::InputError);
}

TEST_CASE("a budget buys the seats of the nodes that it pays for, less the spare") {
  // 3 control-plane nodes and 5 workers, with disks and a load balancer, cost $1,202 a month, and one more $1,350.
  const SizeResult result =
      size(fixed_pool({"sizing.control_plane_types=m6i.xlarge"}), {.budget = Budget::parse("1250/month")}, few_runs);
  CHECK(result.designs.front().load.users == 4 * 4);
  for (const char* bad : {"", "-3", "0", "lots", "5/year"}) CHECK_THROWS_AS(Budget::parse(bad), io::InputError);
}

TEST_CASE("the lead time covers the boot, and pulls that share the uplink") {
  // 2 min to boot, 100 x 1 GB over 100 MB/s, and 3 GB to unpack at 50 MB/s: 1,180 s.
  const Study study =
      classroom({"images.big={size: 3GB, download_size: 1GB}", "cluster.pulls={egress: 100MB/s, unpack: 50MB/s}"});
  CHECK(lead_time(study.scenario.cluster, 0, 100, study.scenario.images, {0}).value == 1200);
}
