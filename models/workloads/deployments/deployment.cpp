#include "models/workloads/deployments/deployment.hpp"

namespace models {

Deployment::Deployment(const DeploymentConfig& config, size_t index, const Calendar& calendar,
                       ReplicaControllers& controllers, sim::Seed seed)
    : config_(config),
      index_(index),
      controllers_(controllers),
      seed_(seed),
      service_(config.replicas, config.usable, controllers, seed / "pods") {
  service_.start({[this](Backend& backend) { expose(backend); }});
  sim::spawn(send_load(calendar));
}

void Deployment::expose(Backend& backend) {
  controllers_.metrics.expose_value(config_.replicas.key, "open_files", backend.index, [&backend, this] {
    return config_.idle_files + config_.files_per_connection * backend.connections;
  });
  controllers_.metrics.expose_value(config_.replicas.key, "memory", backend.index, [&backend, this] {
    return (config_.idle_memory + config_.memory_per_connection * backend.connections).value;
  });
}

int Deployment::most_connections() const {
  int most = 0;
  for (const Backend* backend : service_.endpoints()) most = std::max(most, backend->connections);
  return most;
}

sim::Task<> Deployment::send_load(Calendar calendar) {
  const sim::Time origin = sim::now();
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
      co_await sim::sleep_until(origin + next);
      route(requests / sent++);
    }
  }
}

void Deployment::route(sim::Seed seed) {
  const auto fail = [&](RequestOutcome outcome) { controllers_.observer.on(RequestEnded{index_, outcome}); };
  if (service_.endpoints().empty()) return fail(RequestOutcome::no_replica);
  sim::Stream stream = seed.stream();
  const sim::Duration work = config_.cpu.sample(stream);
  const sim::Duration wait = config_.wait.sample(stream);
  Backend& backend = *service_.endpoints()[stream.below(static_cast<uint32_t>(service_.endpoints().size()))];
  ++backend.requests;
  if (!backend.answers() || backend.connections >= config_.max_connections) {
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

}  // namespace models
