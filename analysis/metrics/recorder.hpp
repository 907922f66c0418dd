#pragma once

#include "analysis/cost/bill.hpp"
#include "analysis/metrics/event_recorder.hpp"
#include "analysis/metrics/workload_recorder.hpp"
#include "models/world/scenario.hpp"

namespace analysis {

// The controllers in the order of Sample::controllers.
models::Names controller_names(const models::Scenario& scenario);

// All that is kept of one run, simulated or replayed from a recording. measure() turns it into metrics.
class Recorder final : public models::Observer {
 public:
  struct ControlPlaneNode {
    Rate cpu;
    std::optional<sim::Time> ran_out;  // when under 3% was first idle for 30 s
  };
  struct Service {
    Rate cpu;  // as if it had kept its first replicas, each as busy as the real ones
    double correction = 0;
  };
  struct Pool {
    Gauge nodes;
    sim::Time resized;
  };
  struct Controller {
    Gauge backlog;
    sim::Duration throttled;
  };

  // What befell the sessions of one group or class.
  struct Tally {
    std::array<int, 4> mishaps{};
    double node_hours = 0;
  };

  explicit Recorder(const models::Scenario& of);

  models::WorkloadObserver& workloads() override { return others; }
  void on(const models::Visit& visit) override { visits.push_back(visit); }
  void on(models::ServersRunning servers) override { running.add({}, servers.count); }
  void on(models::Mishap mishap, models::Party party) override;
  void on(const models::NodeHeld& held) override;
  void on(const models::Absence& absence) override {
    (absence.cause == models::Absence::Cause::interrupted ? interruptions : resumes).push_back(absence);
  }
  void on(models::EventChanged change) override { events.on(change); }
  void on(models::SpawnerRestarted /*restart*/) override { ++spawner_restarts; }
  void on(models::HomeWritten write) override { home_writes.push_back(write.took.value); }
  void on(models::PoolResized change) override;
  void on(models::NodeBooted boot) override { boots.push_back(boot.took.value); }
  void on(models::NodeMishap mishap) override { ++node_mishaps[static_cast<size_t>(mishap)]; }
  void on(const models::Usage& used) override { usage = used; }
  void on(const models::Sample& sample) override;
  void on(const models::Census& census) override;

  double node_hours(size_t pool) const;
  Timeline timeline() const { return writer_.finish(); }

  const models::Scenario& scenario;
  bool keeps_timeline = true;
  WorkloadRecorder others;
  EventRecorder events;
  std::vector<models::Absence> interruptions;
  std::vector<models::Absence> resumes;
  std::vector<models::Visit> visits;
  models::Sample last;  // its totals are the run's
  Gauge running;
  Gauge nodes;
  Gauge pending_spawns;
  Gauge unschedulable;
  std::array<Gauge, models::shortage_names.size()> short_of;
  Rate busy;
  Rate requests;
  std::vector<ControlPlaneNode> control_plane;
  std::vector<Service> services;
  std::vector<Pool> pools;
  std::vector<Controller> controllers;
  std::array<int, 4> mishaps{};
  std::vector<std::vector<Tally>> tallies;  // by group, and then by meeting from -1 on
  std::array<int, 2> node_mishaps{};
  models::Usage usage;
  std::optional<Bill> month;  // if it was simulated
  int spawner_restarts = 0;
  std::vector<double> home_writes;
  std::vector<double> boots;
  std::array<double, models::node_use_names.size()> node_use_hours{};
  double working_time = 0;
  double slowed_time = 0;
  double worst_slowdown = 1;

 private:
  void write_row(const models::Sample& sample);

  Tally& tally_of(models::Party party);

  TimelineWriter writer_;
};

}  // namespace analysis
