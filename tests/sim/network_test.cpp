#include "sim/network.hpp"

#include <doctest/doctest.h>
#include <simgrid/Exception.hpp>
#include <simgrid/s4u/Actor.hpp>
#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/NetZone.hpp>

#include "sim/process.hpp"
#include "sim/random.hpp"
#include "sim/star_zone.hpp"
#include "tests/support/isolated.hpp"

namespace {

namespace s4u = simgrid::s4u;
using sim::Network;
using Dates = std::vector<double>;

constexpr double cancelled = -1;

struct Traffic {
  struct Transfer {
    size_t from;
    size_t to;
    double start;
    double bytes;
    double timeout;
  };
  std::vector<std::pair<double, Network::Sharing>> links;
  std::vector<std::vector<size_t>> ends;
  std::vector<Transfer> transfers;
};

// A registry, a file server, a page cache with no links, a mirror behind the registry's uplink, and unequal nodes.
// Most transfers go from the first two to a node; the share `odd` go between any two ends.
Traffic random_traffic(int seed, double uplink, double node_link, double odd, double offset) {
  constexpr size_t first_node = 4;
  constexpr size_t nodes = 12;
  constexpr auto shared = Network::Sharing::among_transfers;
  Traffic traffic{{{4e9, shared}, {uplink, shared}, {50e6, Network::Sharing::per_transfer}, {125e6, shared}},
                  {{0, 1, 2}, {3}, {}, {1}}};
  sim::Stream stream(seed);
  for (size_t node = 0; node < nodes; ++node) {
    traffic.ends.push_back({traffic.links.size()});
    traffic.links.emplace_back(node_link * static_cast<double>(1 + node % 3), shared);
  }
  while (traffic.transfers.size() < 150) {
    const bool anywhere = stream.chance(odd);
    const size_t from = stream.below(anywhere ? traffic.ends.size() : 2);
    const size_t to = anywhere ? stream.below(traffic.ends.size()) : first_node + stream.below(nodes);
    if (from == to || from + to == 3) continue;  // no transfer crosses one link twice
    // Whole seconds and few sizes, so that some start and end together.
    traffic.transfers.push_back({from, to, offset + static_cast<double>(stream.below(120)),
                                 50e6 * static_cast<double>(1 + stream.below(8)),
                                 stream.chance(0.2) ? stream.uniform(0.1, 10) : 1e5});
  }
  return traffic;
}

sim::Task<bool> send(Network& network, const Traffic::Transfer& transfer) {
  co_await network.transfer(Network::Endpoint{transfer.from}, Network::Endpoint{transfer.to}, {transfer.bytes});
  co_return true;
}

sim::Task<> note_end(Network& network, const Traffic::Transfer& transfer, double& end) {
  co_await sim::sleep(sim::seconds(transfer.start));
  const bool done = co_await sim::with_timeout(sim::seconds(transfer.timeout), send(network, transfer));
  if (done) end = sim::now().value - transfer.start;
}

Dates durations_on_network(const Traffic& traffic) {
  sim::Kernel kernel;
  Network network;
  for (const auto& [bandwidth, sharing] : traffic.links) network.add_link({bandwidth}, sharing);
  for (const auto& end : traffic.ends) {
    std::vector<Network::Link> links;
    links.reserve(end.size());
    for (const size_t link : end) links.push_back(Network::Link{link});
    network.add_endpoint(links);
  }
  Dates durations(traffic.transfers.size(), cancelled);
  for (size_t i = 0; i < durations.size(); ++i) sim::spawn(note_end(network, traffic.transfers[i], durations[i]));
  kernel.run();
  return durations;
}

// One actor and one Comm for each transfer, under SimGrid's own clock.
Dates durations_on_plain_simgrid(const Traffic& traffic) {
  s4u::Engine engine("plain");
  xbt_log_control_set("root.threshold:warning");
  for (const char* option : {"network/model:CM02", "network/crosstraffic:0", "network/TCP-gamma:0"})
    s4u::Engine::set_config(option);
  s4u::NetZone* zone = sim::add_star_zone(engine);
  std::vector<s4u::Link*> links;
  for (const auto& [bandwidth, sharing] : traffic.links) {
    links.push_back(zone->create_link(std::to_string(links.size()), bandwidth));
    if (sharing == Network::Sharing::per_transfer) links.back()->set_sharing_policy(s4u::Link::SharingPolicy::FATPIPE);
  }
  std::vector<s4u::Host*> hosts;
  for (const auto& end : traffic.ends) {
    hosts.push_back(zone->create_host("h" + std::to_string(hosts.size()), 1.0));
    std::vector<s4u::LinkInRoute> route;
    route.reserve(end.size());
    for (const size_t link : end) route.emplace_back(links[link]);
    zone->add_route(hosts.back()->get_netpoint(), nullptr, nullptr, nullptr, route, true);
  }
  zone->seal();
  Dates durations(traffic.transfers.size(), cancelled);
  for (size_t i = 0; i < durations.size(); ++i) {
    s4u::Actor::create("sender", hosts[0], [&, i] {
      const Traffic::Transfer& transfer = traffic.transfers[i];
      s4u::this_actor::sleep_until(transfer.start);
      const s4u::CommPtr comm =
          s4u::Comm::sendto_async(hosts[transfer.from], hosts[transfer.to], static_cast<uint64_t>(transfer.bytes));
      try {
        comm->wait_for(transfer.timeout);
        durations[i] = s4u::Engine::get_clock() - transfer.start;
      } catch (const simgrid::TimeoutException&) {
        comm->cancel();
      }
    });
  }
  engine.run();
  return durations;
}

}  // namespace

TEST_CASE("grouped transfers end when plain SimGrid ends them, whichever links are the limit") {
  int seed = 0;
  for (const double uplink : {60e6, 200e6, 3e9}) {
    for (const double node_link : {8e6, 40e6, 1e9}) {
      for (const auto& [odd, offset] : {std::pair{0.0, 0.0}, {0.0, 6e5}, {0.3, 0.0}}) {
        const Traffic traffic = random_traffic(++seed, uplink, node_link, odd, offset);
        const Dates ours = test::isolated([&] { return durations_on_network(traffic); });
        const Dates plain = test::isolated([&] { return durations_on_plain_simgrid(traffic); });
        REQUIRE(ours.size() == plain.size());
        double worst = 0;
        for (size_t i = 0; i < ours.size(); ++i) worst = std::max(worst, std::abs(ours[i] - plain[i]));
        CAPTURE(seed);
        CHECK(worst < 1e-5);
        CHECK(std::ranges::count(plain, cancelled) < 40);
      }
    }
  }
}
