#include "models/cluster/priority_levels.hpp"

#include <numeric>

#include "models/cluster/control_plane.hpp"
#include "tests/support/properties.hpp"
#include "tests/support/scenarios.hpp"

namespace {

using models::Level;
using models::PriorityLevel;
using models::PriorityLevels;

struct Served {
  int done = 0;
  int refused = 0;
  double last = 0;
};

sim::Task<> occupy(PriorityLevel& level, uint64_t flow, int seats, double time, Served& served) {
  PriorityLevel::Request request(level, flow, seats);
  served.refused += request.refused() ? 1 : 0;
  if (request.refused()) co_return;
  co_await request;
  co_await sim::sleep(sim::seconds(time));
  ++served.done;
  served.last = sim::now().value;
}

sim::Task<> rebalance_after_ten_seconds(PriorityLevels& levels) {
  co_await sim::sleep(sim::seconds(10));
  levels.rebalance();
}

// Each user's start is the one request `start`, and all come at once to a control plane of one node.
analysis::Result flood_of(int users, test::Settings settings) {
  settings.insert(settings.begin(),
                  {"users.all={count: " + std::to_string(users) +
                       ", arrival: {every: 0s}, retries: 0, requests: {cpu: 1m, memory: 1Mi}}",
                   "cluster.pools.main.max_pods=1000", "platform.spawner.start=[start]",
                   "cluster.control_plane={count: 1, costs: {base: 0, per_node: 0, per_pod: 0, write: 0s}}"});
  return test::run(test::bare, settings);
}

}  // namespace

TEST_CASE("priority levels: all seats are dealt, none falls below its least, and the rest share by target") {
  test::check_property(200, [] {
    std::vector<models::SeatClaim> claims(test::between(1, 7));
    int seats = test::between(0, 500);
    for (models::SeatClaim& claim : claims) {
      claim.least = test::between(1, 100);
      claim.target = claim.least + test::between(0, 300);
      seats += static_cast<int>(claim.least);
    }
    const std::vector<int> dealt = models::allocate_seats(claims, seats);
    CHECK(std::abs(std::accumulate(dealt.begin(), dealt.end(), 0) - seats) <= std::ssize(claims) / 2);
    for (size_t i = 0; i < claims.size(); ++i) {
      CHECK(dealt[i] >= claims[i].least);
      for (size_t j = 0; j < claims.size() && dealt[i] > claims[i].least; ++j)
        CHECK((dealt[i] - 0.5) / claims[i].target <= (dealt[j] + 0.5) / claims[j].target);
    }
  });
}

TEST_CASE("priority levels: a busy level borrows all that the others may lend") {
  sim::Kernel kernel;
  PriorityLevels levels(600);
  Served served;
  for (uint64_t flow = 0; flow < 3000; ++flow) sim::spawn(occupy(levels[Level::global_default], flow, 1, 20, served));
  sim::spawn(rebalance_after_ten_seconds(levels));
  kernel.run();
  // Of 602 seats the others keep 50, 49, 24, 25, 73 and 13.
  CHECK(levels[Level::global_default].limit() == 602 - 234);
  CHECK(levels[Level::workload_low].limit() == 24);
  CHECK(levels[Level::global_default].widest_request() == 8);
  CHECK(served.done == 3000);
}

TEST_CASE("priority levels: a flood fills its own six queues, and another flow passes it") {
  sim::Kernel kernel;
  PriorityLevel level({100, 0, 128}, 10);
  Served flood;
  Served other;
  for (int i = 0; i < 400; ++i) sim::spawn(occupy(level, 1, 1, 1, flood));
  sim::spawn(occupy(level, 2, 1, 1, other));
  kernel.run();
  CHECK(flood.refused == 400 - 10 - 6 * 50);
  CHECK(other.last == 2);
  CHECK(flood.last == std::ceil(311 / 10.0));
}

TEST_CASE("priority levels: a LIST's seats go by objects before 1.34, and by bytes from then") {
  models::ControlPlaneConfig config;
  config.list_seats = models::ControlPlaneConfig::ListSeats::objects;
  CHECK(list_seats(config, 250, {5e6}) == 3);
  CHECK(list_seats(config, 1e5, {5e6}) == 10);
  config.list_seats = models::ControlPlaneConfig::ListSeats::bytes;
  CHECK(list_seats(config, 250, {5e6}) == 50);
  CHECK(list_seats(config, 250, {5e8}) == 100);
  config.lists_from_cache = true;
  CHECK(list_seats(config, 250, {5e6}) == 10);
}

TEST_CASE("a client's pool of connections keeps a flood in the client, where nothing is refused") {
  const test::Settings reads{"platform.requests.start.calls=[get]", "cluster.control_plane.costs.read=1s"};
  CHECK(flood_of(500, reads).metrics.value("api.rejected") > 0);
  const analysis::Result pooled = flood_of(500, {reads[0], reads[1], "platform.api_client.connections=4"});
  CHECK(pooled.metrics.value("users.failed") == 0);
  CHECK(pooled.metrics.value("time_to_ready.max") == test::within(0.01, 500 / 4.0));
}

TEST_CASE("Services get their addresses one at a time, and one that times out fails only a start that needs it") {
  test::Settings services{"platform.collections.services.allocates_address=true",
                          "platform.requests.start.calls=[create services]",
                          "cluster.control_plane.commit_latency=1.1s"};
  // A write has 34 s, in which 30 addresses are stored.
  CHECK(flood_of(50, services).metrics.value("users.succeeded") == 30);
  services.emplace_back("platform.requests.start.optional=true");
  const analysis::Result carried_on = flood_of(50, services);
  CHECK(carried_on.metrics.value("api.timed_out") == 20);
  CHECK(carried_on.metrics.value("users.failed") == 0);
}

TEST_CASE("the control plane's memory is a base, nodes, pods and five times the LISTs in flight") {
  const test::Settings lists{"cluster.control_plane.memory_use={base: 1GB, per_node: 100MB, per_pod: 1MB}",
                             "platform.collections.big={objects: 1000, size: 10KB}",
                             "platform.requests.start.calls=[list big]"};
  CHECK(test::run(test::bare, {lists[0]}).metrics.value("control_plane.memory.peak") == test::within(1e-9, 1.11e9));
  CHECK(flood_of(4, lists).metrics.value("control_plane.memory.peak") == test::within(1e-9, 1.1e9 + 4 * 5 * 1e7));

  const analysis::Result killed = flood_of(4, {lists[0], lists[1], lists[2], "cluster.control_plane.memory=1.27GB"});
  CHECK(killed.metrics.value("control_plane.out_of_memory") == 1);
  CHECK(killed.metrics.value("users.failed") == 4);
  CHECK(killed.bottleneck.kind == analysis::Cause::control_plane_memory);
}
