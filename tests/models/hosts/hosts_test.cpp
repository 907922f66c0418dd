#include <fmt/core.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "io/error.hpp"
#include "tests/support/faults.hpp"
#include "tests/support/launches.hpp"

namespace {

using models::Balancing;
using sim::minutes;
using sim::seconds;
using test::contains;
using test::Launches;
using test::within;

const std::string three_servers = R"(
cluster:
  preset: load-balanced
  kubelet: {sandbox_time: 0s}
  nodes: {visible_memory: 1, reserved: {memory: 0}}
  pools:
    a: {cpu: 8, memory: 32Gi, min: 1}
    b: {cpu: 8, memory: 32Gi, min: 1}
    c: {cpu: 8, memory: 32Gi, min: 1}
users:
  all: {count: 1, arrival: {within: 0s}}
)";

std::vector<long> by_server(std::span<const Launches::Start> starts) {
  std::vector<long> counts;
  for (const char* pool : {"a", "b", "c"}) counts.push_back(std::ranges::count(starts, pool, &Launches::Start::pool));
  return counts;
}

void work(Launches& servers, size_t start, double cores) {
  servers.cluster().kubelet.use(*servers.starts()[start].pod, {cores}, {});
}

// Two servers have long carried four busy threads each. Then 30 people sign in, two seconds apart, and each uses a
// core.
std::vector<long> after_burst(const std::string& method) {
  Launches servers(three_servers,
                   {"cluster.balancer.method=" + method, "users.left={count: 1, arrival: {within: 0s}, pools: [a]}",
                    "users.right={count: 1, arrival: {within: 0s}, pools: [b]}"});
  servers.submit("left");
  servers.submit("right");
  servers.pass(seconds(1));
  work(servers, 0, 4);
  work(servers, 1, 4);
  servers.pass(minutes(60));
  for (uint64_t user = 0; user < 30; ++user) {
    servers.submit("all", user);
    servers.pass(seconds(0.01));
    work(servers, user + 2, 1);
    servers.pass(seconds(1.99));
  }
  return by_server(std::span(servers.starts()).subspan(2));
}

const std::string one_node = R"(
cluster:
  preset: slurm
  kubelet: {stop_time: 0s}
  pools:
    node: {cpu: 8, memory: 64Gi, min: 1}
users:
  half: {count: 1, arrival: {within: 0s}, requests: {cpu: 4}, time_limit: 1h}
  whole: {count: 1, arrival: {within: 0s}, requests: {cpu: 8}, time_limit: 1h}
  short: {count: 1, arrival: {within: 0s}, requests: {cpu: 1}, time_limit: 30m}
  long: {count: 1, arrival: {within: 0s}, requests: {cpu: 1}, time_limit: 2h}
  tiny: {count: 1, arrival: {within: 0s}, requests: {cpu: 100m}}
  huge: {count: 1, arrival: {within: 0s}, requests: {cpu: 9}}
)";

double started(const Launches& slurm, const char* group) {
  const auto found = std::ranges::find(slurm.starts(), group, &Launches::Start::group);
  return found == slurm.starts().end() ? INFINITY : found->at;
}

}  // namespace

TEST_CASE("a load average reaches 1 - 1/e of a step after its window") {
  models::LoadAverage load;
  for (int beat = 0; beat < 60; ++beat) load.sample(10, minutes(5));
  CHECK(load.value == within(1e-9, 10 * (1 - std::exp(-1))));
}

TEST_CASE("each balancing rule reads its own figure") {
  const std::vector<models::ServerLoad> servers{{1, 4, 4}, {9, 8, 16}, {5, 3, 4}};
  CHECK(balance(Balancing::sessions, servers, 0) == 0);
  CHECK(balance(Balancing::system_load, servers, 0) == 1);  // by the core
  std::array<int, 3> users{};
  for (uint64_t user = 0; user < 3000; ++user) ++users.at(balance(Balancing::user_hash, servers, user));
  for (const int count : users) CHECK(count == within(0.1, 1000));
}

TEST_CASE("under a login burst the three balancers differ as their definitions imply") {
  // Counts are evened out, whatever the sessions do: 11, 11 and 10 with the two that were there.
  CHECK(after_burst("sessions") == std::vector<long>{10, 10, 10});
  // After a minute of one more thread every 2 s, the third server's average is under 30 x 60 / 2 / 300 = 3. That is
  // still below the others' 4, so all 30 go there.
  CHECK(after_burst("system-load") == std::vector<long>{0, 0, 30});
  const std::vector<long> hashed = after_burst("user-hash");
  CHECK(std::ranges::min(hashed) > 0);
  CHECK(std::ranges::max(hashed) > 10);
}

TEST_CASE("user-hash keeps a person's sessions on one server, where counting spreads them") {
  for (const auto& [method, most] : {std::pair{"user-hash", 6}, {"sessions", 2}}) {
    Launches servers(three_servers, {fmt::format("cluster.balancer.method={}", method)});
    for (int session = 0; session < 6; ++session) servers.submit("all", 7);
    servers.pass(seconds(1));
    CHECK(std::ranges::max(by_server(servers.starts())) == most);
  }
}

TEST_CASE("an overloaded plain server queues nobody: work slows down, and sessions are killed") {
  const analysis::Estimates metrics = test::run(R"(
cluster:
  preset: single-server
  nodes: {visible_memory: 1, reserved: {memory: 0}}
  pools: {one: {cpu: 4, memory: 20Gi, min: 1}}
users:
  all: {count: 12, arrival: {within: 0s}, requests: {cpu: 1, memory: 2Gi}, session: 2h, usage: {cpu: 1, memory: 2Gi}}
)")
                                          .metrics;
  CHECK(metrics.value("users.succeeded") == 12);
  CHECK(metrics.value("wait.node") == 0);
  CHECK(metrics.value("usage.slowdown.max") == within(0.01, 12.0 / 4));
  CHECK(metrics.value("usage.out_of_memory") == 12 - 20 / 2);
  CHECK(metrics.value("node_hours.working") == within(0.02, 2));
  CHECK(metrics.value("api.requests") == 0);
}

TEST_CASE("Slurm starts a short job at the next backfill, and the blocked one when the limit ends its neighbour") {
  Launches slurm(one_node);
  for (const char* job : {"half", "whole", "long", "short"}) slurm.submit(job);
  slurm.pass(sim::hours(3));
  CHECK(started(slurm, "half") <= 1);
  CHECK(started(slurm, "short") > started(slurm, "half"));
  CHECK(started(slurm, "short") <= 30);
  CHECK(started(slurm, "whole") == within(1e-6, started(slurm, "half") + 3600));
  CHECK(started(slurm, "long") == within(1e-6, started(slurm, "whole") + 3600));
}

TEST_CASE("submissions cause at most one Slurm pass in each batch_sched_delay, of at most default_queue_depth jobs") {
  Launches slurm(one_node, {"cluster.slurm={default_queue_depth: 2, bf_interval: never, sched_interval: 1h}"});
  slurm.submit("short");
  slurm.pass(seconds(1));
  for (int i = 0; i < 4; ++i) slurm.submit("long");
  slurm.pass(seconds(10));
  REQUIRE(slurm.starts().size() == 3);
  CHECK(started(slurm, "long") == within(1e-6, started(slurm, "short") + 3));
  slurm.pass(sim::hours(1));
  CHECK(slurm.starts().size() == 5);
}

TEST_CASE("Slurm gives each job a whole CPU, and a job that can never run holds nobody back") {
  Launches slurm(one_node, {"cluster.slurm.bf_interval=never"});
  slurm.submit("huge");
  for (int i = 0; i < 10; ++i) slurm.submit("tiny");
  slurm.pass(minutes(5));
  CHECK(slurm.starts().size() == 8);
  CHECK(slurm.cluster().unschedulable().size() == 3);
}

TEST_CASE("a Slurm partition of a higher tier goes first") {
  Launches slurm(one_node, {"cluster.slurm.partitions={quick: {max_time: 30m, tier: 2}, rest: {}}"});
  for (const char* job : {"whole", "short"}) slurm.submit(job);
  slurm.pass(sim::hours(1));
  CHECK(started(slurm, "whole") == within(1e-6, started(slurm, "short") + 1800));
}

TEST_CASE("a cluster that cannot be as described is refused, with the way out") {
  CHECK(contains(test::faults(three_servers, {"cluster.preset=single-server"}), "cluster.preset: load-balanced"));
  CHECK(contains(test::faults(one_node, {"cluster.control_plane.count=3"}), "set its count to 0"));
  CHECK(contains(test::faults(one_node, {"cluster.slurm.partitions.p={max_time: 1h, default_time: 2h}"}), "max_time"));
  CHECK(contains(test::faults(one_node, {"cluster.slurm.partitions.p.pools=[nod]"}), "did you mean node"));
}

TEST_CASE("what plain servers and Slurm would silently ignore is warned of") {
  const auto warned = [](const std::string& scenario, const test::Settings& settings, const char* words) {
    return std::ranges::any_of(warnings_of(test::study(scenario, settings)),
                               [&](const std::string& warning) { return contains(warning, words); });
  };
  CHECK(warned(three_servers, {}, "users.all.usage.memory is not given"));
  CHECK(warned(three_servers, {"cluster.pools.a.max=5"}, "never grows"));
  CHECK(warned(one_node, {"cluster.slurm.partitions.p.max_time=90m"}, "users.long: no Slurm partition"));
  CHECK_FALSE(warned(one_node, {}, "users.long"));
}

TEST_CASE("Workbench has PostgreSQL and a file server wherever it has more than one machine") {
  const auto hourly = [](const char* cluster) {
    const analysis::Result result =
        test::run("workbench-team", {fmt::format("cluster.preset={}", cluster), "cluster.pools.servers.min=1"});
    const bool database = result.metrics.or_unknown("services.postgres.cores.peak").interval.has_value();
    CHECK(database == (std::string(cluster) != "single-server"));
    return (result.metrics.value("cost.workers") + result.metrics.value("cost.control_plane")) /
           result.metrics.value("run.length") * 3600;
  };
  constexpr double server = 0.9072;  // r6a.4xlarge, and m6i.large, in the catalogue
  constexpr double small = 0.096;
  CHECK(hourly("single-server") == within(1e-6, server));
  CHECK(hourly("load-balanced") == within(1e-6, server + 4 * small));
  CHECK(hourly("eks") == within(1e-6, server + 8 * small + 0.10));
  CHECK(hourly("slurm") == within(1e-6, server + 10 * small));
}
