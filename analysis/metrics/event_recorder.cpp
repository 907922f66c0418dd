#include "analysis/metrics/event_recorder.hpp"

#include <numeric>
#include <set>

#include <fmt/core.h>

#include "analysis/metrics/recorder.hpp"

namespace analysis {
namespace {

using models::Absence;
using Occasion = EventRecorder::Occasion;
using enum models::Unit;

double time_of(const Absence& absence) {
  if (!absence.recovered) return INFINITY;
  return (absence.ended - absence.began).value;
}

void add_availability(MetricList& list, const std::string& name, double usable, double unusable) {
  list.add(name, share,
           "The part of the session time that users wanted in which they had a server. A user who never got in, or "
           "never got back, lacks it for the rest of the session.",
           MetricList::when(usable + unusable > 0, usable / (usable + unusable)), "nobody wanted a session");
}

void add_recovery(MetricList& list, const std::string& prefix, const std::vector<Absence>& interruptions) {
  std::vector<double> times(interruptions.size());
  std::ranges::transform(interruptions, times.begin(), time_of);
  list.add(prefix + "users.not_recovered", count, "Interruptions after which the session never came back.",
           static_cast<double>(std::ranges::count(interruptions, false, &Absence::recovered)));
  list.add(prefix + "users.manual_restarts", count, "Interruptions that waited for someone to restart the server.",
           static_cast<double>(std::ranges::count(interruptions, true, &Absence::manual)));
  list.add_times(prefix + "time_to_recover", "From an interruption until the server is usable again.", times,
                 "no interrupted session came back", prefix + "users.not_recovered");
  // With nothing to recover from, an objective on the time is met.
  for (auto metric = list.metrics.rbegin(); times.empty() && metric->name.starts_with(prefix + "time_to_recover");
       ++metric)
    metric->judged = 0;
}

// An event's window runs from its start until it has ended and the sessions that it interrupted are back or lost.
class EventMeasurer {
 public:
  EventMeasurer(const Recorder& run, size_t index, MetricList& list)
      : run_(run),
        list_(list),
        prefix_(fmt::format("events.{}.", run.scenario.events[index].name)),
        occasions_(run.events.occasions[index]),
        windows_(occasions_) {
    for (Occasion& window : windows_) {
      const sim::Time ended = window.ended = std::min(window.ended, run.last.time);
      for (const Absence& absence : run.interruptions) {
        if (absence.began < window.began || absence.began > ended) continue;
        interruptions_.push_back(absence);
        window.ended = std::max(window.ended, absence.ended);
      }
    }
  }

  void measure() {
    const size_t first = list_.metrics.size();
    times();
    users();
    load();
    for (size_t i = first; windows_.empty() && i < list_.metrics.size(); ++i) {
      Metric& metric = list_.metrics[i];
      metric.value = metric.judged = std::nullopt;
      metric.unknown_because = "the run ended before the event";
    }
  }

 private:
  void times() {
    MetricList::Value longest;
    for (const Occasion& occasion : occasions_) {
      if (occasion.ended.is_finite()) longest = std::max(longest.value_or(0), (occasion.ended - occasion.began).value);
    }
    list_.add(prefix_ + "began_at", seconds, "When it first began.",
              windows_.empty() ? 0 : windows_.front().began.value);
    Metric& duration =
        list_.add(prefix_ + "duration", seconds, "Until it was over or its work was done; the longest, if it repeats.",
                  longest, "it had not ended when the run did");
    duration.judged = longest.value_or(INFINITY);
  }

  void users() {
    std::vector<double> times;
    for (const models::Visit& visit : run_.visits) {
      const auto overlaps = [&](const Occasion& window) {
        return visit.arrived <= window.ended && visit.ended >= window.began;
      };
      if (std::ranges::none_of(windows_, overlaps)) continue;
      times.push_back((visit.ended - visit.arrived).value);
      if (visit.outcome != models::Failure::none) times.back() = INFINITY;
    }
    const auto failed = static_cast<double>(std::ranges::count(times, INFINITY));
    list_.add(prefix_ + "users.succeeded", count, "Of the users who were trying to get in during it, those who did.",
              static_cast<double>(times.size()) - failed);
    list_.add(prefix_ + "users.failed", count, "And those who did not.", failed);
    list_.add_times(prefix_ + "time_to_ready", "Of those users.", std::move(times), "nobody got in during it",
                    prefix_ + "users.failed");
    std::set<uint64_t> sessions;
    for (const Absence& absence : interruptions_) sessions.insert(absence.session);
    list_.add(prefix_ + "users.interrupted", count, "Sessions in use that were interrupted while it went on.",
              static_cast<double>(sessions.size()));
    add_recovery(list_, prefix_, interruptions_);
  }

  void load() {
    EventRecorder::Slice sum{};
    double length = 0;
    for (const Occasion& window : windows_) {
      const std::vector<EventRecorder::Slice>& slices = run_.events.slices;
      auto slice =
          std::ranges::upper_bound(slices, window.began.value, {}, [](const auto& one) { return one.to.value; });
      for (; slice != slices.end() && slice->from <= window.ended; ++slice) {
        length += (slice->to - slice->from).value;
        sum.busy_seconds += slice->busy_seconds;
        sum.requests += slice->requests;
        sum.usable += slice->usable;
        sum.unusable += slice->unusable;
        sum.recent_busy = std::max(sum.recent_busy, slice->recent_busy);
        sum.recent_hottest = std::max(sum.recent_hottest, slice->recent_hottest);
        sum.nodes = std::max(sum.nodes, slice->nodes);
      }
    }
    add_availability(list_, prefix_ + "availability", sum.usable, sum.unusable);
    list_.add(prefix_ + "nodes.peak", count, "Most worker nodes at once during it.", sum.nodes).spending = true;
    const models::ControlPlaneConfig& control_plane = run_.scenario.cluster.control_plane;
    if (control_plane.count == 0) return;
    const double node_cores = control_plane.machine.cpu.value;
    const auto add = [&](const char* name, models::Unit unit, const char* help, double value) -> Metric& {
      return list_.add(prefix_ + name, unit, help, MetricList::when(length > 0, value),
                       "it came at the very end of the run");
    };
    add("control_plane.busy_cores.mean", cores, "Summed over nodes, during it.", sum.busy_seconds / length);
    add("control_plane.busy_cores.peak", cores, "Its busiest 30 s.", sum.recent_busy);
    add("control_plane.idle_cores.min", cores, "The worst node's worst 30 s.",
        std::max(node_cores - sum.recent_hottest, 0.0));
    add("api.requests", count, "Total during it.", std::round(sum.requests));
  }

  const Recorder& run_;
  MetricList& list_;
  std::string prefix_;
  const std::vector<Occasion>& occasions_;
  std::vector<Occasion> windows_;
  std::vector<Absence> interruptions_;
};

}  // namespace

void EventRecorder::on(models::EventChanged change) {
  changed = true;
  in_progress += change.in_progress ? 1 : -1;
  if (change.in_progress) {
    occasions[change.event].push_back({sim::now()});
  } else {
    occasions[change.event].back().ended = sim::now();
  }
}

void EventRecorder::on(const models::Sample& sample, const Recorder& run) {
  const models::Sample& last = run.last;
  if (sample.time == last.time) return;
  if (!std::exchange(changed, false) && in_progress == 0 && (occasions.empty() || last.recovering == 0)) return;
  double hottest = 0;
  for (const Recorder::ControlPlaneNode& node : run.control_plane)
    hottest = std::max(hottest, node.cpu.recent().value_or(node.cpu.peak()));
  const auto busy = [](const models::Sample& of) {
    return std::accumulate(of.control_plane_cpu.begin(), of.control_plane_cpu.end(), sim::Duration{}).value;
  };
  slices.push_back({last.time, sample.time, busy(sample) - busy(last), sample.api.requests() - last.api.requests(),
                    (sample.usable - last.usable).value, (sample.unusable - last.unusable).value,
                    run.busy.recent().value_or(run.busy.peak()), hottest,
                    std::max<double>(run.nodes.last, last.ready_nodes)});
}

void measure_events(const Recorder& run, MetricList& list) {
  add_availability(list, "availability", run.last.usable.value, run.last.unusable.value);
  add_recovery(list, "", run.interruptions);
  if (run.scenario.platform.culler.suspends) {
    std::vector<double> times(run.resumes.size());
    std::ranges::transform(run.resumes, times.begin(), time_of);
    list.add("users.suspended", count, "Sessions that were suspended when idle, where the culler suspends.",
             run.mishaps[static_cast<size_t>(models::Mishap::suspended)]);
    list.add_times("time_to_resume", "From returning to a suspended session until it is usable.", std::move(times),
                   "no session was resumed");
  }
  for (size_t index = 0; index < run.scenario.events.size(); ++index) EventMeasurer(run, index, list).measure();
}

}  // namespace analysis
