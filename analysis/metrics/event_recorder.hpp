#pragma once

#include "analysis/metrics/metrics.hpp"
#include "models/observations/observations.hpp"

namespace analysis {

class Recorder;

// What is kept of a run's events: when each went on, and the samples from then until its sessions were back.
struct EventRecorder {
  struct Occasion {
    sim::Time began;
    sim::Time ended = sim::Time::infinite();
  };
  // The span between two samples.
  struct Slice {
    sim::Time from;
    sim::Time to;
    double busy_seconds;
    double requests;
    double usable;
    double unusable;
    double recent_busy;  // cores over the 30 s up to its end
    double recent_hottest;
    double nodes;
  };

  void on(models::EventChanged change);
  // Before the recorder has made the sample its last.
  void on(const models::Sample& sample, const Recorder& run);

  std::vector<std::vector<Occasion>> occasions;  // by event
  std::vector<Slice> slices;
  int in_progress = 0;
  bool changed = false;  // since the last sample
};

// Availability and recovery over the run, and the metrics of each event.
void measure_events(const Recorder& run, MetricList& list);

}  // namespace analysis
