#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/units.hpp"

namespace analysis {

// A quantity over time, as means over spans in order. Time between spans is a gap: nothing is known there.
struct Signal {
  struct Span {
    sim::Time from;
    sim::Time to;
    double mean;
  };
  std::vector<Span> spans;
  // When the source was already a moving average (a 2 or 5 minute rate), its width: the value at t then
  // describes (t - smoothing, t]. Values from before the window had filled are left out.
  sim::Duration smoothing;

  bool empty() const { return spans.empty(); }
  // Weighted by time; nothing if less than 90% of the window is known.
  std::optional<double> mean(sim::Time from, sim::Time to) const;
  // The highest value of any span; 0 if there is none.
  double peak() const;
};

struct RecordedStep {
  std::string name;  // as recorded
  std::optional<sim::Time> start;
  sim::Duration duration;
  bool passed = true;
};

// Has no name, so that none can reach an output.
struct RecordedUser {
  std::optional<sim::Time> arrived;  // start of the first step after any launch delay
  std::vector<RecordedStep> steps;   // in order of start; they may nest or repeat
  std::optional<size_t> pod;         // index into Recording::pods
  int throttled = 0;
};

// A user's pod. System pods are left out.
struct RecordedPod {
  sim::Time created;
  std::optional<sim::Time> scheduled;
  std::optional<sim::Time> started;  // its first container
  std::optional<sim::Time> ready;
  sim::Duration resolution;  // 1 s for API timestamps, which are rounded down
};

struct RecordedPull {
  sim::Duration duration;                   // without the wait in the node's queue
  std::optional<sim::Bytes> download_size;  // where the event gives it
  size_t image = 0;  // numbered in order of first appearance, because an image's name may be a user's
};

// Successful spawns by duration: `count` took at most `upper`. Cumulative; the last bound is infinite.
struct HistogramBucket {
  sim::Duration upper;
  double count;
};

struct ControlPlaneNode {
  std::optional<sim::Cores> cores;
  Signal busy_cores;  // the whole machine if that was recorded, otherwise the sum of the control plane's processes
};

// A HorizontalPodAutoscaler with one metric, and what it did to its Deployment.
struct RecordedAutoscaler {
  struct Entry {
    sim::Time at;
    double value;
  };
  std::string manifest;         // YAML
  std::vector<Entry> reads;     // of its metric, in order
  std::vector<Entry> replicas;  // spec.replicas, first and at each change
};

// What was seen in one real test, whatever files it came in. Times are Unix times. Any part may be empty.
struct Recording {
  std::string name;         // the last part of its path, or the URL without credentials
  std::string fingerprint;  // of the measurements, so the same for a folder and its archive

  std::vector<RecordedUser> users;  // in order of arrival
  std::vector<RecordedPod> pods;    // in order of creation
  std::vector<RecordedPull> pulls;
  std::vector<HistogramBucket> spawn_histogram;
  std::map<std::string, RecordedAutoscaler> autoscalers;  // by the name of the Deployment
  int throttled_spawns = 0;                               // refusals that name no user
  std::optional<sim::Time> end;                           // when the test stopped its users, if it says
  bool counts_throttled = false;                          // each user's refusals are known
  std::optional<int> hub_restarts;                        // after failed starts, if its log is there

  std::vector<ControlPlaneNode> control_plane;
  // Per second, summed over API servers, without watches. The split by verb is often absent.
  Signal api_requests;
  Signal api_gets;
  Signal api_lists;
  Signal api_writes;
  Signal listed_objects;
  std::map<std::string, Signal> workload_cores;  // by Deployment name, summed over its pods; no user's pod
  std::map<std::string, Signal> queue_depth;     // by work-queue name
  // Resident bytes.
  Signal control_plane_memory;  // of the API server, etcd, controllers and scheduler on the fullest node
  std::map<std::string, Signal> workload_memory;  // by Deployment name, of its fullest pod

  // Scenario keys and values that the test's own configuration states, such as platform.poll_interval = 5s.
  // Those that begin with `users.` leave out the name of the group.
  std::map<std::string, std::string> settings;

  std::vector<std::string> used;      // one line per kind of file: what was taken from it
  std::vector<std::string> ignored;   // one line per kind of file, with the reason
  std::vector<std::string> warnings;  // gaps, resets, partial answers
};

}  // namespace analysis
