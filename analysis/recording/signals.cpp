#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>

#include <fmt/core.h>

#include "analysis/recording/file.hpp"
#include "analysis/recording/findings.hpp"
#include "analysis/recording/metrics.hpp"
#include "io/text.hpp"
#include "kubernetes/pod_names.hpp"

namespace analysis::recording {
namespace {

using SeriesList = std::vector<const Series*>;
using Filter = std::function<bool(const Series&)>;

bool one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

std::string component_of(const Series& series) {
  std::string job = series.label("job");
  std::ranges::replace(job, '_', '-');
  for (const std::string_view prefix : {"kube-", "kubernetes-"}) {
    if (job.starts_with(prefix)) job.erase(0, prefix.size());
  }
  return job == "apiservers" ? "apiserver" : job;
}

std::string host_of(const Series& series) {
  const std::string& instance = series.label("instance");
  if (instance.starts_with('[')) return instance.substr(1, instance.find(']') - 1);
  return instance.substr(0, instance.rfind(':'));
}

std::map<std::string, SeriesList> group(const SeriesList& all, const std::function<std::string(const Series&)>& key) {
  std::map<std::string, SeriesList> groups;
  for (const Series* series : all) groups[key(*series)].push_back(series);
  return groups;
}

SeriesList only(SeriesList all, const Filter& wanted) {
  std::erase_if(all, [&](const Series* series) { return !wanted(*series); });
  return all;
}

// The series of one process, whose counters share their scrapes and restart together.
std::string target_of(const Series& series) {
  std::string target;
  for (const char* label : {"job", "instance", "pod", "container", "id"}) target += series.label(label) + '\n';
  return target;
}

// A rate saved under the counter's own name falls about as often as it rises.
bool behaves_as_counter(const SeriesList& all) {
  int rises = 0;
  int falls = 0;
  for (const Series* series : all) {
    for (size_t i = 1; i < series->samples.size(); ++i) {
      rises += series->samples[i].value > series->samples[i - 1].value ? 1 : 0;
      falls += series->samples[i].value < series->samples[i - 1].value ? 1 : 0;
    }
  }
  return falls <= std::ssize(all) || falls * 4 < rises;
}

bool is_gauge(std::string_view name) {
  return one_of(name, {metric::queue_depth, metric::process_memory, metric::container_memory});
}

bool is_control_plane_process(const Series& series) {
  return one_of(component_of(series), {"apiserver", "etcd", "scheduler", "controller-manager"});
}

bool is_hub_process(const Series& series) {
  const std::string& job = series.label("job");
  return one_of(job.substr(job.find_last_of("-_/") + 1), {"hub", "jupyterhub"});
}

// A starved process answers its scrape late, but the sample carries the time of asking. What seems to have been used
// beyond the machine's cores was used in the spans that follow.
Signal within_cores(Signal busy, std::optional<sim::Cores> cores) {
  double owed = 0;
  for (Signal::Span& span : busy.spans) {
    const double length = (span.to - span.from).value;
    if (!cores || (owed == 0 && span.mean <= cores->value)) continue;
    const double wanted = span.mean + owed / length;
    span.mean = std::min(wanted, cores->value);
    owed = (wanted - span.mean) * length;
  }
  return busy;
}

void keep_fuller(Signal& fullest, Signal other) {
  if (other.peak() > fullest.peak()) fullest = std::move(other);
}

class SignalBuilder {
 public:
  explicit SignalBuilder(Findings& findings) : findings_(findings), recording_(findings.recording) {}

  void build() {
    add_machines();
    if (recording_.control_plane.empty()) add_processes();
    add_api();
    add_workloads();
    add_hub();
    add_control_plane_memory();
    for (const auto& [name, queues] : group(find(metric::queue_depth), [](auto& s) { return s.label("name"); })) {
      if (Signal depth = total(queues); !depth.empty()) recording_.queue_depth[name] = std::move(depth);
    }
    for (const auto& [name, flaws] : flaws_) {
      if (flaws.resets > 0)
        findings_.warn(fmt::format("{}: counters were reset; the time around each restart is left out", name));
      if (flaws.gaps > 0) findings_.warn(fmt::format("{}: has gaps, which are left out", name));
      if (flaws.partial > 0 && name == metric::process_cpu) {
        findings_.warn(fmt::format("{}: a process is missing for part of the time, and counts as idle there", name));
      }
    }
  }

 private:
  SeriesList find(const std::string& name) {
    SeriesList all = findings_.series.find(name);
    if (all.empty() || all.front()->form.rate || is_gauge(name) || behaves_as_counter(all)) return all;
    findings_.warn(fmt::format("{}: left out, because it falls too often for a counter; save it without rate()", name));
    return {};
  }

  Signal total(const SeriesList& all, const Filter& counted = [](const Series&) { return true; }) {
    if (all.empty()) return {};
    Flaws& flaws = flaws_[all.front()->metric];
    std::vector<Signal> parts;
    if (all.front()->form.rate || is_gauge(all.front()->metric)) {
      for (const Series* series : only(all, counted)) parts.push_back(held(*series, flaws));
    } else {
      for (const auto& [target, scraped] : group(all, target_of)) {
        parts.push_back(counter_rate(scraped, only(scraped, counted), flaws));
      }
    }
    Signal signal = sum(parts, flaws);
    // A test often starts with an empty Prometheus, whose moving averages are too low until their window has filled.
    if (signal.empty()) return signal;
    const sim::Time filled = signal.spans.front().from + signal.smoothing;
    std::erase_if(signal.spans, [&](const Signal::Span& span) { return span.to <= filled; });
    if (!signal.empty()) signal.spans.front().from = std::max(signal.spans.front().from, filled);
    return signal;
  }

  void add_node(std::optional<sim::Cores> cores, Signal busy) {
    if (!busy.empty()) recording_.control_plane.push_back({cores, std::move(busy)});
  }

  SeriesList control_plane_processes() { return only(find(metric::process_cpu), is_control_plane_process); }

  const Findings::Node* listed_node(const std::string& address) const {
    for (const auto& [name, node] : findings_.control_plane_nodes) {
      if (node.addresses.contains(address)) return &node;
    }
    return nullptr;
  }

  std::optional<sim::Cores> cores_of(const std::string& address, const SeriesList& modes) {
    if (const Findings::Node* node = listed_node(address); node != nullptr && node->cores) return node->cores;
    const auto cpus = group(modes, [](const Series& series) { return series.label("cpu"); });
    if (!cpus.contains("")) return sim::Cores{static_cast<double>(cpus.size())};
    if (only(modes, [](const Series& series) { return series.label("mode") == "user"; }).empty()) return std::nullopt;
    // Each core spends a second per second in one mode or another.
    Signal all = total(modes);
    if (all.empty()) return std::nullopt;
    std::ranges::sort(all.spans, {}, &Signal::Span::mean);
    return sim::Cores{std::round(all.spans[all.spans.size() / 2].mean)};
  }

  void add_machines() {
    for (const Series* series : find(metric::busy_cores)) {
      const Findings::Node* node = listed_node(host_of(*series));
      add_node(node != nullptr ? node->cores : std::nullopt, total({series}));
    }
    const SeriesList all = find(metric::node_cpu);
    if (all.empty() || !recording_.control_plane.empty()) return;
    std::set<std::string> known;
    for (const Series* role : findings_.series.find(metric::node_role)) {
      if (one_of(role->label("role"), {"master", "control-plane"})) known.insert(role->label("node"));
    }
    for (const Series* process : control_plane_processes()) {
      if (component_of(*process) == "apiserver") known.insert(host_of(*process));
    }
    const auto is_control_plane = [&](const std::string& address) {
      return !address.empty() && (known.contains(address) || listed_node(address) != nullptr);
    };
    const auto address_of = [&](const Series& s) {
      return is_control_plane(s.label("node")) ? s.label("node") : host_of(s);
    };
    for (const auto& [address, modes] : group(all, address_of)) {
      const auto cores = is_control_plane(address) ? cores_of(address, modes) : std::nullopt;
      if (!cores) continue;
      Signal busy = total(only(modes, [](const Series& series) { return series.label("mode") == "idle"; }));
      for (Signal::Span& span : busy.spans) span.mean = std::max(0.0, cores->value - span.mean);
      add_node(cores, std::move(busy));
    }
    if (recording_.control_plane.empty()) {
      findings_.warn(
          "node CPU is left out: no series is of a known control-plane node; add `kubectl get nodes -o json`");
    }
  }

  void add_processes() {
    const auto hosts = group(control_plane_processes(), host_of);
    for (const auto& [host, processes] : hosts) {
      const Findings::Node* node = listed_node(host);
      const auto cores = node != nullptr ? node->cores : hosts.size() == 1 ? findings_.machine_cores : std::nullopt;
      add_node(cores, within_cores(total(processes), cores));
    }
  }

  // A range query reports each scrape at the step after it. Where the one API server's true scrape times are known,
  // its counters go back to them, so that they line up with its CPU.
  SeriesList at_scrape_times(SeriesList all) {
    const SeriesList servers = only(control_plane_processes(), [](auto& s) { return component_of(s) == "apiserver"; });
    if (servers.size() != 1 || servers.front()->on_query_steps()) return all;
    const std::vector<Sample>& scrapes = servers.front()->samples;
    for (const Series*& series : all) {
      if (series->form.rate || !series->on_query_steps()) continue;
      Series& moved = moved_.emplace_back(*series);
      for (Sample& sample : moved.samples) {
        const auto next = std::ranges::upper_bound(scrapes, sample.time, {}, &Sample::time);
        const bool covered = next != scrapes.begin() && sample.time < scrapes.back().time + 60;
        if (covered) sample.time = std::prev(next)->time;
      }
      series = &moved;
    }
    return all;
  }

  void add_api() {
    const SeriesList requests = at_scrape_times(find(metric::api_requests));
    const auto verbs = [&](std::initializer_list<std::string_view> wanted) {
      return total(requests, [&](const Series& series) { return one_of(series.label("verb"), wanted); });
    };
    recording_.api_requests = total(requests, [](const Series& series) {
      return !one_of(series.label("verb"), {"WATCH", "WATCHLIST", "CONNECT"});
    });
    if (std::ranges::any_of(requests, [](const Series* series) { return series->labels.contains("verb"); })) {
      recording_.api_gets = verbs({"GET"});
      recording_.api_lists = verbs({"LIST"});
      recording_.api_writes =
          verbs({"POST", "PUT", "PATCH", "APPLY", "DELETE", "DELETECOLLECTION", "CREATE", "UPDATE"});
    } else if (!requests.empty()) {
      findings_.warn("API requests are not split by verb, so they include watches");
    }
    SeriesList listed = find(metric::listed_from_storage);
    for (const Series* series : find(metric::listed_from_cache)) listed.push_back(series);
    recording_.listed_objects = total(at_scrape_times(listed));
  }

  void add_workloads() {
    std::set<std::string> users;
    for (const auto& [key, user] : findings_.users) users.insert(user.name);
    for (const auto& [uid, pod] : findings_.pods) {
      if (pod.marked) users.insert(pod.owner);
    }
    const auto deployment = [](const Series& series) {
      return kubernetes::is_notebook_pod(series.label("pod"))
                 ? ""
                 : kubernetes::deployment_of(series.label("pod")).value_or("");
    };
    const auto workloads_in = [&](const char* name) {
      auto all = group(find(name), deployment);
      std::erase_if(all, [&](const auto& entry) {
        const auto names = [&](const std::string& user) { return io::without_word(entry.first, user) != entry.first; };
        return entry.first.empty() || std::ranges::any_of(users, names);
      });
      // cAdvisor reports each container and, with no container label, their sum.
      for (auto& [workload, pods] : all) {
        const SeriesList containers = only(pods, [](auto& s) { return !one_of(s.label("container"), {"", "POD"}); });
        if (!containers.empty()) pods = containers;
      }
      return all;
    };
    for (const char* name : {metric::container_cpu, metric::pod_cpu}) {
      for (const auto& [workload, pods] : workloads_in(name)) {
        if (recording_.workload_cores.contains(workload)) continue;
        if (Signal cores = total(pods); !cores.empty()) recording_.workload_cores[workload] = std::move(cores);
      }
    }
    for (const auto& [workload, pods] : workloads_in(metric::container_memory)) {
      Signal fullest;
      for (const auto& [pod, containers] : group(pods, [](auto& s) { return s.label("pod"); }))
        keep_fuller(fullest, total(containers));
      if (!fullest.empty()) recording_.workload_memory[workload] = std::move(fullest);
    }
  }

  // The hub's own metrics, where its pod's are not there. `hub` is its Deployment's name in the Helm chart.
  void add_hub() {
    const auto add = [&](const char* name, std::map<std::string, Signal>& workloads) {
      if (Signal signal = total(only(find(name), is_hub_process)); !signal.empty())
        workloads.try_emplace("hub", std::move(signal));
    };
    add(metric::process_cpu, recording_.workload_cores);
    add(metric::process_memory, recording_.workload_memory);
  }

  void add_control_plane_memory() {
    Signal& fullest = recording_.control_plane_memory;
    const SeriesList containers = only(find(metric::container_memory), [](const Series& series) {
      return one_of(series.label("container"), {"kube-apiserver", "etcd", "kube-scheduler", "kube-controller-manager"});
    });
    for (const auto& [node, own] : group(containers, [](auto& s) { return s.label("node"); }))
      keep_fuller(fullest, total(own));
    if (!fullest.empty()) return;
    for (const auto& [host, own] : group(only(find(metric::process_memory), is_control_plane_process), host_of))
      keep_fuller(fullest, total(own));
  }

  Findings& findings_;
  Recording& recording_;
  std::map<std::string, Flaws> flaws_;  // by metric
  std::deque<Series> moved_;
};

}  // namespace

void add_signals(Findings& findings) { SignalBuilder(findings).build(); }

}  // namespace analysis::recording
