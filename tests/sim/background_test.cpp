// Steady load as a rate on a Cpu, against the same load as jobs.
#include <cmath>
#include <utility>

#include "sim/cpu.hpp"
#include "sim/process.hpp"
#include "sim/random.hpp"
#include "tests/support/expect.hpp"

using namespace sim;
using test::within;

namespace {

constexpr int requests = 300'000;
constexpr Duration request_work{0.01};
constexpr Duration background_work{0.005};

// What the models carry as a rate.
enum class Kind {
  leases,      // each of many nodes on its own beat, with a little jitter
  per_server,  // independent requests
  etcd         // a further job after each request, which the rate follows a step late
};

struct Load {
  double cores;
  double background;  // in cores
  double foreground;
};

struct Outcome {
  double latency;
  double cores;
};

class Experiment {
 public:
  Experiment(Kind kind, Load load, bool as_rate) : kind_(kind), load_(load), as_rate_(as_rate), cpu_({load.cores}) {}
  ~Experiment() { kernel_.cancel_all(); }

  Outcome run() {
    const double jobs_per_second = load_.background / background_work.value;
    if (as_rate_) {
      spawn(carry_rate());
    } else if (kind_ == Kind::per_server) {
      spawn(send_at_random(1 / jobs_per_second));
    } else if (kind_ == Kind::leases) {
      constexpr Duration interval{10};
      for (int node = 0; node < std::lround(jobs_per_second * interval.value); ++node) spawn(renew(interval));
    }
    spawn(send_requests());
    kernel_.run();
    return {waited_.value / served_, cpu_.used() / now()};
  }

 private:
  Task<> send_requests() {
    Stream stream(1);
    for (int i = 0; i < requests; ++i) {
      co_await sim::sleep(request_work / load_.foreground * -std::log(stream.uniform()));
      spawn(request());
    }
    kernel_.stop();
  }

  Task<> request() {
    const Time start = now();
    co_await cpu_.run(request_work);
    waited_ += now() - start;
    ++served_;
    if (kind_ != Kind::etcd) co_return;
    const Duration work = request_work * load_.background / load_.foreground;
    owed_ += work;
    if (!as_rate_) co_await cpu_.run(work);
  }

  Task<> carry_rate() {
    constexpr Duration step{5};
    if (kind_ != Kind::etcd) cpu_.set_background({load_.background});
    while (kind_ == Kind::etcd) {
      cpu_.set_background({std::exchange(owed_, {}) / step});
      co_await sim::sleep(step);
    }
  }

  Task<> background_job() { co_await cpu_.run(background_work); }

  Task<> send_at_random(double gap) {
    while (true) {
      co_await sim::sleep(seconds(-gap * std::log(stream_.uniform())));
      spawn(background_job());
    }
  }

  Task<> renew(Duration interval) {
    co_await sim::sleep(interval * stream_.uniform());
    while (true) {
      spawn(background_job());
      co_await sim::sleep(interval * stream_.uniform(1, 1.04) / 1.02);
    }
  }

  Kernel kernel_;
  Kind kind_;
  Load load_;
  bool as_rate_;
  Cpu cpu_;
  Stream stream_{2};
  Duration owed_;
  Duration waited_;
  int served_ = 0;
};

void check_agreement(Kind kind, Load load, double latency_tolerance = 0.02) {
  CAPTURE(load.cores);
  CAPTURE(load.background);
  const Outcome rate = Experiment(kind, load, true).run();
  const Outcome jobs = Experiment(kind, load, false).run();
  CHECK(rate.cores == within(0.02, jobs.cores));
  CHECK(rate.latency == within(latency_tolerance, jobs.latency));
}

constexpr Load one_core_light{1, 0.1, 0.1};
constexpr Load one_core_heavy{1, 0.4, 0.4};
constexpr Load several_cores[] = {{8, 1, 1}, {8, 3.4, 3.4}, {2, 1, 0.2}};

}  // namespace

TEST_CASE("leases and per-server load as a rate give the CPU and latency of their jobs, within 2%" *
          doctest::test_suite("long")) {
  for (const Kind kind : {Kind::leases, Kind::per_server}) {
    for (const Load load : {one_core_light, one_core_heavy}) check_agreement(kind, load);
    for (const Load load : several_cores) check_agreement(kind, load);
  }
}

TEST_CASE("etcd's share as a rate gives the CPU and latency of its jobs, within 2% unless one core is nearly full") {
  check_agreement(Kind::etcd, one_core_light);
  for (const Load load : several_cores) check_agreement(Kind::etcd, load);
  // The rate repeats the last step's work. With few requests in a step, that noise adds to the queue.
  check_agreement(Kind::etcd, one_core_heavy, 0.03);
}

TEST_CASE("a job beside a steady load takes as long as Erlang's formula says") {
  // In an M/M/c queue with a load of b, the mean stay is 1 + C / (c - b) times the work.
  for (const auto& [cores, background] : {std::pair{2, 1.0}, {8, 7.5}, {64, 60.0}, {600, 580.0}}) {
    const double blocked = test::erlang_b(cores, background);
    const double waits = blocked / (1 - background / cores * (1 - blocked));
    JobSpeeds speeds(cores);
    speeds.set_background(background);
    CHECK(1 / speeds.of(1) == within(1e-9, 1 + waits / (cores - background)));
  }
  JobSpeeds vast(4096);
  vast.set_background(3000);
  CHECK(vast.of(1) == 1);
}
