#include "models/workloads/deployments/deployment.hpp"

namespace models {

Deployment::Deployment(const DeploymentConfig& config, size_t index, const Calendar& calendar,
                       ReplicaControllers& controllers, sim::Seed seed)
    : config_(config),
      index_(index),
      controllers_(controllers),
      seed_(seed),
      replicas_(config.replicas, index, *this, controllers, seed / "pods") {
  replicas_.start();
  sim::spawn(send_load(calendar));
  sim::spawn(share_nodes());
}

void Deployment::on_ready(ReplicaSet::Replica& replica) {
  const sim::Cores capacity = std::min(config_.usable, config_.replicas.pod.cpu_limit.value_or(config_.usable));
  Backend& backend = backends_.try_emplace(replica.index, *replica.pod, capacity).first->second;
  endpoints_.push_back(&backend);
  const auto expose = [&](const char* what, std::function<double()> read) {
    controllers_.metrics.expose_value(config_.replicas.key, what, replica.index, std::move(read));
  };
  expose("cpu", [&backend] { return backend.cpu.used().value; });
  expose("requests", [&backend] { return backend.requests; });
  expose("errors", [&backend] { return backend.errors; });
  expose("connections", [&backend] { return backend.connections; });
  expose("open_files",
         [&backend, this] { return config_.idle_files + config_.files_per_connection * backend.connections; });
  expose("memory", [&backend, this] {
    return (config_.idle_memory + config_.memory_per_connection * backend.connections).value;
  });
}

void Deployment::on_deleted(ReplicaSet::Replica& replica) {
  Backend& backend = backends_.at(replica.index);
  backend.deleted = sim::now();
  std::erase(endpoints_, &backend);
}

int Deployment::most_connections() const {
  int most = 0;
  for (const Backend* backend : endpoints_) most = std::max(most, backend->connections);
  return most;
}

sim::Task<> Deployment::send_load(Calendar calendar) {
  const sim::Time end = calendar.until;
  const std::vector<Curve::Point> points = config_.load.scaled(LoadFactor(config_.surges, calendar)).points;
  sim::Stream gaps = (seed_ / "arrivals").stream();
  const sim::Seed requests = seed_ / "requests";
  uint64_t sent = 0;
  for (size_t i = 0; i < points.size(); ++i) {
    const sim::Time until = i + 1 < points.size() ? std::min(points[i + 1].from, end) : end;
    for (sim::Time next = points[i].from; points[i].value > 0;) {
      next -= sim::seconds(std::log(gaps.uniform()) / points[i].value);
      if (next >= until) break;
      co_await sim::sleep_until(next);
      route(requests / sent++);
    }
  }
}

void Deployment::route(sim::Seed seed) {
  const auto fail = [&](RequestOutcome outcome) { controllers_.observer.on(RequestEnded{index_, outcome}); };
  if (endpoints_.empty()) return fail(RequestOutcome::no_replica);
  sim::Stream stream = seed.stream();
  const sim::Duration work = config_.cpu.sample(stream);
  const sim::Duration wait = config_.wait.sample(stream);
  Backend& backend = *endpoints_[stream.below(static_cast<uint32_t>(endpoints_.size()))];
  ++backend.requests;
  // With no readiness probe, a pod gets traffic before its program listens.
  if (sim::now() < backend.pod.answering || backend.connections >= config_.max_connections) {
    ++backend.errors;
    return fail(RequestOutcome::refused);
  }
  ++backend.connections;
  sim::spawn(serve(backend, work * backend.slowdown, wait));
}

sim::Task<> Deployment::serve(Backend& backend, sim::Duration work, sim::Duration wait) {
  const sim::Time began = sim::now();
  const bool computed = co_await backend.cpu.run(work, config_.timeout);
  const sim::Duration left = began + config_.timeout - sim::now();
  RequestOutcome outcome = computed && wait <= left ? RequestOutcome::answered : RequestOutcome::timed_out;
  co_await sim::sleep(std::min(wait, left));
  if (sim::now() > backend.deleted + config_.grace) outcome = RequestOutcome::cut_off;
  controllers_.observer.on(RequestEnded{index_, outcome, sim::now() - began});
  if (outcome == RequestOutcome::answered) {
    co_await sim::sleep(config_.keep_alive);
  } else {
    ++backend.errors;
  }
  --backend.connections;
}

// Tells each node what its pods have used, and learns how much their neighbours slow them.
sim::Task<> Deployment::share_nodes() {
  constexpr sim::Duration step = sim::seconds(5);
  Kubelet& kubelet = controllers_.cluster.kubelet;
  while (!config_.load.empty()) {
    co_await sim::sleep(step);
    for (Backend* backend : endpoints_) {
      const sim::Duration used = backend->cpu.used();
      const sim::Cores cores{(used - std::exchange(backend->used, used)) / step / backend->slowdown};
      kubelet.use(backend->pod, cores, {});
      backend->slowdown = kubelet.slowdown(backend->pod, cores);
    }
  }
}

}  // namespace models
