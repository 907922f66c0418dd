// The baseline of the placement benchmark: what a SimGrid user would write for it. One actor admits the trace's rows
// and one sleeps for each pod. A pod goes to the emptiest node, or waits its turn if all are full. There is no API
// server, kubelet or metric beyond the three that it prints.
//
//     placement_actors TRACE.csv [--cfg=SIMGRID_OPTION]...
#include <algorithm>
#include <cstdio>
#include <deque>
#include <fstream>
#include <set>
#include <string>
#include <vector>

#include <simgrid/s4u/Actor.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/NetZone.hpp>

#include "sim/star_zone.hpp"

namespace {

namespace s4u = simgrid::s4u;

constexpr size_t nodes = 1000;
constexpr int seats = 16;

struct Pod {
  double start;
  double duration;
};

std::vector<Pod> read_trace(const char* path) {
  std::ifstream file(path);
  std::string header;
  std::getline(file, header);
  std::vector<Pod> pods;
  char comma = 0;
  for (Pod pod{}; file >> pod.start >> comma >> pod.duration;) pods.push_back(pod);
  return pods;
}

class Cluster {
 public:
  Cluster() {
    s4u::NetZone* zone = sim::add_star_zone(*s4u::Engine::get_instance());
    for (size_t node = 0; node < nodes; ++node) {
      hosts_.push_back(zone->create_host(std::to_string(node), 1e9)->set_core_count(seats)->seal());
      by_load_.emplace(0, node);
    }
    zone->seal();
  }

  void admit(const std::vector<Pod>& pods) {
    s4u::Actor::create("arrivals", hosts_[0], [this, &pods] {
      for (const Pod& pod : pods) {
        s4u::this_actor::sleep_until(pod.start);
        waiting_.push_back(pod);
        schedule();
      }
    });
  }

  void print() const { std::printf("%d %d %f\n", finished_, peak_, waited_ / finished_); }

 private:
  void schedule() {
    while (!waiting_.empty() && by_load_.begin()->first < seats) {
      const Pod pod = waiting_.front();
      waiting_.pop_front();
      const size_t node = by_load_.begin()->second;
      change_load(node, 1);
      waited_ += s4u::Engine::get_clock() - pod.start;
      s4u::Actor::create("pod", hosts_[node], [this, pod, node] {
        s4u::this_actor::sleep_for(pod.duration);
        change_load(node, -1);
        ++finished_;
        schedule();
      });
    }
  }

  void change_load(size_t node, int change) {
    auto entry = by_load_.extract({load_[node], node});
    entry.value().first = load_[node] += change;
    by_load_.insert(std::move(entry));
    peak_ = std::max(peak_, running_ += change);
  }

  std::vector<s4u::Host*> hosts_;
  std::vector<int> load_ = std::vector<int>(nodes);
  std::set<std::pair<int, size_t>> by_load_;
  std::deque<Pod> waiting_;
  int running_ = 0;
  int peak_ = 0;
  int finished_ = 0;
  double waited_ = 0;
};

}  // namespace

// Prints the pods that ran, the most at once, and their mean wait in seconds.
int main(int argc, char** argv) {
  const s4u::Engine engine(&argc, argv);
  const std::vector<Pod> pods = argc == 2 ? read_trace(argv[1]) : std::vector<Pod>{};
  if (pods.empty()) {
    std::fputs("usage: placement_actors TRACE.csv, with rows of start_s,duration_s under a header\n", stderr);
    return 2;
  }
  Cluster cluster;
  cluster.admit(pods);
  engine.run();
  cluster.print();
}
