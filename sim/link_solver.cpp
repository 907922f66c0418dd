#include "sim/link_solver.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <unordered_map>

#include <simgrid/kernel/resource/Model.hpp>
#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <xbt/log.h>

#include "sim/star_zone.hpp"

namespace sim {
namespace s4u = simgrid::s4u;
namespace resource = simgrid::kernel::resource;

struct LinkSolver::Platform {
  // A Comm's weight and bound can be changed only through its action, which is the one that its model started last.
  resource::Action& newest_action() {
    if (model == nullptr) {
      model = *std::ranges::find_if(engine.get_all_models(),
                                    [](resource::Model* any) { return !any->get_started_action_set()->empty(); });
    }
    return model->get_started_action_set()->back();
  }

  s4u::Engine engine{"spawncast"};
  resource::Model* model = nullptr;  // of the network
  std::vector<s4u::Host*> hosts;     // one for each end, then one with no links
  std::unordered_map<const s4u::Activity*, std::function<void()>> in_flight;
  std::vector<s4u::CommPtr> aggregates;
};

LinkSolver::LinkSolver(const std::vector<Bandwidth>& links, const std::vector<std::vector<size_t>>& ends) {
  static bool started = false;
  if (std::exchange(started, true)) throw std::logic_error("SimGrid cannot be started twice in one process");
  platform_ = std::make_unique<Platform>();
  // Plain max-min sharing, with none of the corrections that SimGrid makes for TCP. Links have no latency, since it
  // would weight each transfer by that of its route.
  xbt_log_control_set("root.threshold:warning");
  s4u::Engine::set_config("network/model:CM02");
  s4u::Engine::set_config("network/crosstraffic:0");
  s4u::Engine::set_config("network/TCP-gamma:0");
  s4u::NetZone* zone = add_star_zone(platform_->engine);
  std::vector<s4u::Link*> made;
  made.reserve(links.size());
  for (const Bandwidth link : links)
    made.push_back(zone->create_link("l" + std::to_string(made.size()), link.value)->seal());
  const auto add_host = [&](const std::vector<size_t>& end) {
    s4u::Host* host = zone->create_host("h" + std::to_string(platform_->hosts.size()), 1.0)->seal();
    std::vector<s4u::LinkInRoute> route;
    route.reserve(end.size());
    for (const size_t link : end) route.emplace_back(made[link]);
    zone->add_route(host->get_netpoint(), nullptr, nullptr, nullptr, route, true);
    platform_->hosts.push_back(host);
  };
  std::ranges::for_each(ends, add_host);
  add_host({});
  zone->seal();
  platform_->engine.seal_platform();
  s4u::Comm::on_completion_cb([this](const s4u::Activity& activity) {
    if (const auto found = platform_->in_flight.extract(&activity)) found.mapped()();
  });
}

LinkSolver::~LinkSolver() {
  for (const s4u::CommPtr& comm : platform_->aggregates) cancel(comm);
}

s4u::CommPtr LinkSolver::start(size_t from, size_t to, Bytes size, Bandwidth most, std::function<void()> ended) {
  // It would never report the end of no bytes.
  const auto bytes = static_cast<uint64_t>(std::max(1.0, std::round(size.value)));
  s4u::CommPtr comm = s4u::Comm::sendto_async(platform_->hosts[from], platform_->hosts[to], bytes);
  platform_->newest_action().set_bound(most.value);
  platform_->in_flight.emplace(comm.get(), std::move(ended));
  return comm;
}

void LinkSolver::cancel(const s4u::CommPtr& comm) {
  platform_->in_flight.erase(comm.get());
  comm->cancel();
  run_until({});  // a cancelled Comm must be held until SimGrid has run again
}

LinkSolver::Aggregate LinkSolver::aggregate(size_t from) {
  constexpr double endless_bytes = 1e40;
  Aggregate all;
  platform_->aggregates.push_back(s4u::Comm::sendto_async(platform_->hosts[from], platform_->hosts.back(), 1));
  all.action_ = &platform_->newest_action();
  all.action_->set_remains(endless_bytes);
  all.action_->set_sharing_penalty(0);
  return all;
}

// A share goes by the inverse of the penalty, and a penalty of zero suspends.
void LinkSolver::Aggregate::resize(size_t transfers, Bandwidth most_each) {
  const auto count = static_cast<double>(transfers);
  action_->set_sharing_penalty(transfers == 0 ? 0 : 1 / count);
  if (transfers > 0) action_->set_bound(most_each.value * count);
}

Bandwidth LinkSolver::Aggregate::rate() const { return {action_->get_rate()}; }

void LinkSolver::run_until(Time date) { platform_->engine.run_until(std::max(date.value, s4u::Engine::get_clock())); }

Time LinkSolver::solve() {
  const double clock = s4u::Engine::get_clock();
  const double delay = platform_->model == nullptr ? -1 : platform_->model->next_occurring_event(clock);
  return delay < 0 ? Time::infinite() : Time{clock + delay};
}

}  // namespace sim
