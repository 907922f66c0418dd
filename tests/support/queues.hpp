#pragma once

// One queueing network written twice, on our kernel and as plain SimGrid actors, for the oracle test and the
// benchmark. Each client thinks, then runs one job on a dashboard host and three on an API host.

#include <deque>
#include <string>
#include <vector>

#include <simgrid/s4u/Actor.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Exec.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/NetZone.hpp>

#include "sim/cpu.hpp"
#include "sim/distribution.hpp"
#include "sim/process.hpp"
#include "sim/star_zone.hpp"

namespace test {

struct Queues {
  int clients;
  int polls;  // by each client
  double think_s;
  double dashboard_job_s = 0.004;
  double api_job_s = 0.006;
  int dashboards = 5;  // of one core
  int api_hosts = 3;
  int api_cores = 4;

  double jobs() const { return 4.0 * clients * polls; }
};

inline double exponential(sim::Stream& stream, double mean) {
  return sim::Shape::exponential(mean).quantile(stream.uniform());
}

inline sim::Task<> client(const Queues& queues, int index, sim::Cpu& dashboard, sim::Cpu& api, double& waited) {
  sim::Stream stream(index);
  for (int poll = 0; poll < queues.polls; ++poll) {
    co_await sim::sleep(sim::seconds(exponential(stream, queues.think_s)));
    const sim::Time start = sim::now();
    co_await dashboard.run(sim::seconds(exponential(stream, queues.dashboard_job_s)));
    for (int call = 0; call < 3; ++call) co_await api.run(sim::seconds(exponential(stream, queues.api_job_s)));
    waited += (sim::now() - start).value;
  }
}

inline double mean_latency_on_kernel(const Queues& queues) {
  sim::Kernel kernel;
  std::deque<sim::Cpu> dashboards;
  std::deque<sim::Cpu> apis;
  for (int i = 0; i < queues.dashboards; ++i) dashboards.emplace_back(sim::Cores{1});
  for (int i = 0; i < queues.api_hosts; ++i) apis.emplace_back(sim::Cores{1.0 * queues.api_cores});
  double waited = 0;
  for (int i = 0; i < queues.clients; ++i) {
    sim::spawn(client(queues, i, dashboards[i % queues.dashboards], apis[i % queues.api_hosts], waited));
  }
  kernel.run();
  return waited / queues.clients / queues.polls;
}

// Once in a process.
inline double mean_latency_on_actors(const Queues& queues) {
  namespace s4u = simgrid::s4u;
  constexpr double flops = 1e9;
  s4u::Engine engine("actors");
  xbt_log_control_set("root.threshold:warning");
  s4u::Engine::set_config("contexts/stack-size:128");
  s4u::NetZone* zone = sim::add_star_zone(engine);
  std::vector<s4u::Host*> hosts;
  for (int i = 0; i < queues.dashboards + queues.api_hosts; ++i) {
    const int cores = i < queues.dashboards ? 1 : queues.api_cores;
    hosts.push_back(zone->create_host(std::to_string(i), flops)->set_core_count(cores)->seal());
  }
  zone->seal();
  double waited = 0;
  for (int i = 0; i < queues.clients; ++i) {
    s4u::Host* dashboard = hosts[i % queues.dashboards];
    s4u::Host* api = hosts[queues.dashboards + i % queues.api_hosts];
    s4u::Actor::create("client", dashboard, [&, i, dashboard, api] {
      sim::Stream stream(i);
      for (int poll = 0; poll < queues.polls; ++poll) {
        s4u::this_actor::sleep_for(exponential(stream, queues.think_s));
        const double start = s4u::Engine::get_clock();
        dashboard->execute(flops * exponential(stream, queues.dashboard_job_s));
        for (int call = 0; call < 3; ++call) {
          s4u::this_actor::exec_init(flops * exponential(stream, queues.api_job_s))->set_host(api)->wait();
        }
        waited += s4u::Engine::get_clock() - start;
      }
    });
  }
  engine.run();
  return waited / queues.clients / queues.polls;
}

}  // namespace test
