// The same jobs go to our model and to slurmctld. No job ends by itself: the one that has run longest is ended, the
// scheduler settles, and so on. The order therefore does not depend on how fast this machine is.
#include <regex>
#include <thread>

#include <fmt/format.h>

#include "tests/lab/slurm_server.hpp"
#include "tests/support/launches.hpp"

namespace {

constexpr int settling_seconds = 4;  // two backfill intervals

struct Job {
  std::string name;
  int cpus;
  int gibibytes;
  int minutes;
  bool side = false;  // in the partition that has only the second node
};
// Each is `JOB on NODE`.
using Order = std::vector<std::string>;

// The first two fill the nodes, so that all the others are queued before any is decided on.
std::vector<Job> behind_fillers(std::vector<Job> jobs) {
  jobs.insert(jobs.begin(), {{"filler2", 8, 1, 180, true}, {"filler1", 8, 1, 300}});
  return jobs;
}

Order in_model(const std::vector<Job>& jobs, int side_tier, const char* backfill_interval = "2s") {
  std::string scenario = fmt::format(R"(
cluster:
  preset: slurm
  nodes: {{visible_memory: 1, reserved: {{memory: 0}}}}
  kubelet: {{stop_time: 0s}}
  pools:
    slurmctld: null
    node: {{cpu: 8, memory: 32Gi, min: 1}}
    node2: {{cpu: 8, memory: 32Gi, min: 1}}
  slurm:
    batch_sched_delay: 0s
    bf_interval: {}
    partitions:
      side: {{pools: [node2], max_time: 3h, tier: {}}}
      main: {{}}
users:
)",
                                     backfill_interval, side_tier);
  for (const Job& job : jobs) {
    scenario += fmt::format(
        "  {}: {{count: 1, arrival: {{within: 0s}}, requests: {{cpu: {}, memory: {}Gi}}, "
        "time_limit: {}m, pools: [{}]}}\n",
        job.name, job.cpus, job.gibibytes, job.minutes, job.side ? "node2" : "node, node2");
  }
  test::Launches model(scenario);
  for (const Job& job : jobs) {
    model.submit(job.name);
    if (job.name.starts_with("filler")) model.pass(sim::seconds(settling_seconds));
  }
  for (size_t ended = 0; ended < model.starts().size(); ++ended) {
    model.pass(sim::seconds(settling_seconds));
    model.cluster().delete_pod(model.starts()[ended].pod);
    model.pass(sim::seconds(0.1));
    if (ended + 1 == model.starts().size()) model.pass(sim::seconds(settling_seconds));
  }
  Order order;
  for (const test::Launches::Start& start : model.starts()) order.push_back(start.group + " on " + start.pool);
  return order;
}

struct RealStart {
  std::string id;
  std::string node;
};

// slurmctld logs each start, by the main pass in one way and by backfill in another.
std::vector<RealStart> starts_in(const std::string& log) {
  static const std::regex line(R"((?:Allocate JobId=(\d+) NodeList=|Started JobId=(\d+) in \w+ on )(\w+))");
  std::vector<RealStart> starts;
  for (auto match = std::sregex_iterator(log.begin(), log.end(), line); match != std::sregex_iterator(); ++match)
    starts.push_back({match->str(1) + match->str(2), match->str(3)});
  return starts;
}

Order in_slurm(const std::vector<Job>& jobs, int side_tier) {
  const test::Slurm slurm(
      {.cpus = 8,
       .memory_mib = 32 * 1024,
       .partitions = {fmt::format("side Nodes=node2 MaxTime=180 PriorityTier={}", side_tier), "main Default=YES"},
       .settings = {"SchedulerParameters=batch_sched_delay=0,bf_interval=2"},
       .nodes = 2});
  const auto started = [&] { return starts_in(slurm.logs()); };
  const auto settle = [] { std::this_thread::sleep_for(std::chrono::seconds(settling_seconds)); };
  std::map<std::string, std::string> names;
  for (const Job& job : jobs) {
    names[slurm.submit({"-p", job.side ? "side" : "main", "-c", std::to_string(job.cpus),
                        fmt::format("--mem={}G", job.gibibytes), "-t", std::to_string(job.minutes), "-o", "/dev/null",
                        "--wrap", "exec sleep 3600"})] = job.name;
    if (job.name.starts_with("filler")) REQUIRE(test::eventually([&] { return started().size() == names.size(); }));
  }
  for (size_t ended = 0; ended < started().size() && started().size() < jobs.size(); ++ended) {
    const std::string id = started()[ended].id;
    slurm.run({"scancel", id});
    REQUIRE(test::eventually([&] { return slurm.run({"squeue", "-h", "-j", id}).out.empty(); }));
    settle();
  }
  Order order;
  for (const RealStart& start : started()) order.push_back(names.at(start.id) + " on " + start.node);
  return order;
}

void check_same(const std::vector<Job>& jobs, int side_tier) {
  const Order ours = in_model(jobs, side_tier);
  const Order real = in_slurm(jobs, side_tier);
  INFO(fmt::format("model: {}\nSlurm: {}", fmt::join(ours, ", "), fmt::join(real, ", ")));
  CHECK(real.size() == jobs.size());
  CHECK(ours == real);
}

}  // namespace

TEST_CASE("slurm: blocked jobs, backfill and two partitions start in the same order, on the same nodes") {
  const std::vector<Job> jobs = behind_fillers({{"half", 4, 4, 230},
                                                {"whole", 8, 4, 400},     // blocked by `half`, and reserves its node
                                                {"too-long", 2, 2, 700},  // fits now, but would delay `whole`
                                                {"short", 2, 2, 100, true},
                                                {"hungry", 1, 30, 50, true},  // blocked by memory alone
                                                {"brief", 1, 1, 20, true},
                                                {"whole2", 8, 4, 500},
                                                {"medium", 3, 4, 190},
                                                {"days", 1, 1, 3000},  // ends beyond the backfill window
                                                {"last", 4, 4, 260}});
  // The mix tells backfill from a plain queue.
  REQUIRE(in_model(jobs, 1) != in_model(jobs, 1, "never"));
  check_same(jobs, 1);
}

TEST_CASE("slurm: a random mix, with one partition of a higher tier, starts in the same order") {
  int seed = 1;
  if (const char* other = std::getenv("SLURM_MIX")) seed = std::stoi(other);
  sim::Stream stream(seed);
  // No two sums of a few limits are within minutes of each other, where Slurm's rounding of the clock would decide.
  constexpr std::array side_limits{17, 61, 143};
  constexpr std::array main_limits{211, 487, 2003};
  std::vector<Job> jobs;
  for (int i = 0; i < 12; ++i) {
    const bool side = stream.chance(0.4);
    jobs.push_back({fmt::format("job{}", i), std::array{1, 2, 3, 4, 6, 8}[stream.below(6)],
                    std::array{1, 4, 20}[stream.below(3)],
                    (side ? side_limits : main_limits)[stream.below(3)] + 4 * i * (side ? 0 : 1), side});
  }
  check_same(behind_fillers(jobs), 2);
}
