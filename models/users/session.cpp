#include "models/users/session.hpp"

namespace models {
namespace {

sim::Task<> write_home(Cluster& cluster, sim::Network::Endpoint node, sim::Bytes size) {
  const sim::Time began = sim::now();
  co_await cluster.volumes.use_shared_home(node, size);
  cluster.observer.on(HomeWritten{sim::now() - began});
}

}  // namespace

void Uptime::change(int usable, int unusable) {
  usable_time_ = usable_time();
  unusable_time_ = unusable_time();
  changed_ = sim::now();
  usable_ += usable;
  unusable_ += unusable;
}

void Uptime::forfeit(sim::Duration length) { sim::spawn(count_for(length)); }

sim::Task<> Uptime::count_for(sim::Duration length) {
  change(0, 1);
  co_await sim::sleep(length);
  change(0, -1);
}

sim::Task<bool> Session::run(sim::Duration length) {
  const UsageConfig& usage = group_.usage;
  journey_.begin_session();
  if (usage.home_write.value > 0 && server_.pod_is_ready())
    sim::spawn(write_home(context_.cluster, server_.pod->node->link, usage.home_write));
  sim::Stream stream = (server_.seed / "usage").stream();
  const sim::Bytes memory = usage.memory.sample(stream);
  memory_ = memory;
  set_activity(Activity::working, usage.cpu.sample(stream) * cpu_factor_.at(sim::now()));
  sim::Process working;
  if (usage.uses_cpu() || usage.idle.mean().value > 0) working.start(work(stream));

  while (true) {
    const sim::Time since = sim::now();
    context_.uptime.change(1, 0);
    const bool missed = co_await sim::with_timeout(length, until_missed());
    context_.uptime.change(-1, 0);
    if (!missed || server_.idled == Server::Idled::culled) co_return true;
    length -= sim::now() - since;
    if (server_.idled == Server::Idled::too_old) {  // the limit on a server's age ends the session
      context_.platform.servers.report(server_, Mishap::interrupted);
      context_.cluster.observer.on(Absence{Absence::Cause::interrupted, sim::now(), sim::now(), false, false, number_});
      co_await context_.uptime.count_for(length);  // the run covers the time that was lost
      co_return false;
    }
    const bool back = co_await get_back(length);
    if (!back) break;
    // Whatever was killed for memory is not run again.
    if ((server_.mishaps >> static_cast<unsigned>(Mishap::out_of_memory) & 1U) == 0) memory_ = memory;
    set_activity(activity_, cpu_);
  }
  context_.uptime.forfeit(length);
  co_return false;
}

sim::Task<bool> Session::until_missed() {
  while (is_up() || !is_wanted()) co_await server_.changed.wait();
  co_return true;
}

sim::Task<bool> Session::get_back(sim::Duration left) {
  Platform& platform = context_.platform;
  const KindConfig& kind = platform.config.kinds[group_.kind];
  const bool suspended = server_.idled == Server::Idled::suspended && server_.state == Server::State::stopped;
  absence_ = {suspended ? Absence::Cause::suspended : Absence::Cause::interrupted, sim::now()};
  absence_->session = number_;
  ++context_.recovering;
  context_.uptime.change(0, suspended ? 0 : 1);
  if (suspended || kind.restarts) {
    // Nobody sits waiting for what is not interactive, so it is not given up on while it is still wanted.
    sim::Duration patience = group_.patience.sample(server_.seed / "patience");
    if (!kind.interactive) patience = std::max(patience, left);
    absence_->manual = !suspended && kind.manual_restart && platform.in_maintenance();
    const bool recovered = co_await sim::with_timeout(patience, restart());
    absence_->recovered = recovered;
  }
  context_.uptime.change(0, suspended ? 0 : -1);
  --context_.recovering;
  context_.changed.notify_all();
  const bool recovered = absence_->recovered;
  cut_off();
  co_return recovered;
}

sim::Task<bool> Session::restart() {
  Platform& platform = context_.platform;
  const KindConfig& kind = platform.config.kinds[group_.kind];
  if (absence_->manual) {
    platform.stop(server_);
    co_await platform.maintenance_over();
    co_await sim::sleep(*kind.manual_restart);
  }
  // A controller replaces the pod; a bare one stops its server once it has been evicted.
  while (server_.state == Server::State::running) {
    if (!is_up()) {
      co_await server_.changed.wait();
    } else if (sim::now() < server_.pod->answering) {
      co_await sim::sleep_until(server_.pod->answering);
    } else {
      co_return true;
    }
  }
  if (absence_->cause == Absence::Cause::interrupted && !absence_->manual)
    co_await sim::sleep(kind.restart_delay.sample(server_.seed / "restart" / server_.starts));
  Stopwatch stopwatch(server_.party);
  co_return co_await journey_.start_again(stopwatch, group_.persistence);
}

void Session::cut_off() {
  if (!absence_) return;
  absence_->ended = sim::now();
  context_.cluster.observer.on(*std::exchange(absence_, std::nullopt));
}

void Session::set_activity(Activity activity, sim::Cores cpu) {
  activity_ = activity;
  cpu_ = cpu;
  server_.last_active =
      activity == Activity::working ? sim::Time::infinite() : std::min(server_.last_active, sim::now());
  if (!server_.pod_is_ready()) return server_.changed.notify_all();
  Cluster::set_activity(*server_.pod, activity);
  context_.cluster.kubelet.use(*server_.pod, cpu,
                               std::exchange(memory_, std::nullopt).value_or(server_.pod->memory_used));
}

sim::Task<> Session::work(sim::Stream stream) {
  const UsageConfig& usage = group_.usage;
  while (true) {
    co_await sim::sleep(usage.working.sample(stream));
    set_activity(Activity::idle, usage.idle_cpu);
    co_await sim::sleep(usage.idle.sample(stream));
    set_activity(Activity::working, usage.cpu.sample(stream) * cpu_factor_.at(sim::now()));
  }
}

}  // namespace models
