#include "models/replicas/service.hpp"

namespace models {

std::vector<Exported> exported_by_service(const std::string& key) {
  return {
      {key, "cpu", true, true}, {key, "requests", true, true}, {key, "errors", true, true}, {key, "connections", true}};
}

Service::Service(const ReplicaConfig& config, sim::Cores usable, ReplicaControllers& controllers, sim::Seed seed)
    : capacity_(std::min(usable, config.pod.cpu_limit.value_or(usable))),
      controllers_(controllers),
      replicas_(config, *this, controllers, seed) {}

void Service::start(Listener listener) {
  listener_ = std::move(listener);
  replicas_.start();
  update_endpoints();
  if (!replicas_.config().is_outside()) sim::spawn(share_nodes());
}

void Service::on_ready(ReplicaSet::Replica& replica) {
  Backend& backend = backends_.try_emplace(replica.index, replica, capacity_).first->second;
  const auto expose = [&](const char* what, std::function<double()> read) {
    controllers_.metrics.expose_value(replicas_.config().key, what, replica.index, std::move(read));
  };
  expose("cpu", [&backend] { return backend.cpu_used().value; });
  expose("requests", [&backend] { return backend.requests; });
  expose("errors", [&backend] { return backend.errors; });
  expose("connections", [&backend] { return backend.connections; });
  listener_.on_ready(backend);
  ready_.push_back(&backend);
  update_endpoints();
}

void Service::on_deleted(ReplicaSet::Replica& replica) {
  Backend& backend = backends_.at(replica.index);
  backend.deleted = sim::now();
  backend.cpu.set_background({});
  backend.loop.set_background({});
  std::erase(ready_, &backend);
  update_endpoints();
}

void Service::update_endpoints() {
  endpoints_ = ready_;
  std::erase_if(endpoints_, [](const Backend* backend) { return backend->restarts > 0; });
  if (listener_.on_change) listener_.on_change();
}

sim::Task<> Service::restart(size_t replicas, sim::Duration length) {
  std::vector<Backend*> chosen = ready_;
  chosen.resize(std::min(replicas, chosen.size()));
  co_await withdraw(std::move(chosen), length);
}

sim::Task<> Service::kill(Backend& backend, sim::Duration length) {
  backend.in_progress.cancel_all();
  std::vector<Backend*> chosen(1, &backend);
  co_await withdraw(std::move(chosen), length);
}

sim::Task<> Service::withdraw(std::vector<Backend*> chosen, sim::Duration length) {
  for (Backend* backend : chosen) ++backend->restarts;
  update_endpoints();
  co_await sim::sleep(length);
  for (Backend* backend : chosen) --backend->restarts;
  update_endpoints();
}

// Tells each node what its pods have used, and learns how much their neighbours slow them.
sim::Task<> Service::share_nodes() {
  Kubelet& kubelet = controllers_.cluster.kubelet;
  while (true) {
    const sim::Duration step = controllers_.cluster.control_plane.upkeep_step;
    co_await sim::sleep(step);
    for (Backend* backend : ready_) {
      const sim::Duration used = backend->cpu_used();
      const sim::Cores cores{(used - std::exchange(backend->used, used)) / step / backend->slowdown};
      kubelet.use(backend->pod, cores, {});
      backend->slowdown = kubelet.slowdown(backend->pod, cores);
    }
  }
}

}  // namespace models
