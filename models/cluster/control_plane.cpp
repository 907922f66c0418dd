#include "models/cluster/control_plane.hpp"

#include <cmath>
#include <numbers>

#include "models/cluster/doubts.hpp"

namespace models {
namespace {

constexpr sim::Duration write_timeout = sim::seconds(34);  // apiserver, endpoints/handlers/rest.go

sim::Task<bool> wait_for(PriorityLevel::Request& request) {
  co_await request;
  co_return true;
}

void declare_memory(Section& section, ControlPlaneMemory& memory) {
  const char* measure = "in Prometheus, add up process_resident_memory_bytes of one node's control plane, or calibrate";
  const Spec::Rules fitted{
      .fit = true,
      .bears_on = "control_plane.memory.peak",
      .doubt = {0.5, 3, "the lab, Red Hat's run and published figures differ by this much", measure}};
  section.field("base", memory.base, {"With no worker and no pod.", "400Mi", assumed, fitted});
  section.field("per_node", memory.per_node,
                {"Each worker node, with its system pods.",
                 "2Mi",
                 assumed,
                 {.bears_on = fitted.bears_on, .doubt = fitted.doubt}});
  section.field("per_pod", memory.per_pod,
                {"Each pod, with the objects and events that come with it.", "400Ki", assumed, fitted});
  section.field("list_factor", memory.list_factor,
                {"A LIST in flight holds this many times the stored size of its objects.",
                 "5",
                 "KEP-3157, Watch List",
                 {.most = 1000}});
  section.field(
      "others", memory.others,
      {"What the rest of the node uses. It is not in control_plane.memory.peak, and lowers its ceiling.", "0"});
}

void declare_costs(Section& section, ControlPlaneCosts& costs) {
  section.field("base", costs.base,
                {"Each node, when nothing happens.",
                 "0.2",
                 assumed,
                 {.most = 100, .fit = true, .bears_on = "control_plane.busy_cores.peak", .doubt = doubt::api_cpu}});
  section.field("per_node", costs.per_node,
                {"Each worker node, apart from its lease.",
                 "5m",
                 assumed,
                 {.most = 1, .fit = true, .bears_on = "control_plane.busy_cores.peak", .doubt = doubt::api_cpu}});
  section.field("per_pod", costs.per_pod,
                {"Each pod that exists.",
                 "0.1m",
                 assumed,
                 {.most = 1, .fit = true, .bears_on = "control_plane.busy_cores.peak", .doubt = doubt::api_cpu}});
  section.field("read", costs.read,
                {"A GET, or a LIST before its objects.",
                 "2ms",
                 assumed,
                 {.most = 10, .fit = true, .bears_on = "control_plane.busy_cores.peak", .doubt = doubt::api_read_cpu}});
  section.field("write", costs.write,
                {"A write, with the watch events that it sends.",
                 "5ms",
                 assumed,
                 {.most = 10, .fit = true, .bears_on = "control_plane.busy_cores.peak", .doubt = doubt::api_cpu}});
  section.field("listed_object", costs.listed_object,
                {"Each object of the collection that a LIST scans.",
                 "20us",
                 assumed,
                 {.most = 0.1, .fit = true, .bears_on = "control_plane.busy_cores.peak", .doubt = doubt::api_cpu}});
}

}  // namespace

void declare(Section& section, ControlPlaneConfig& config) {
  const char* apiserver = "kubernetes/apiserver server/config.go";
  section.field("count", config.count,
                {"Control-plane nodes; 0 for servers without Kubernetes.", "3", assumed, {.most = 9}});
  section.field("separate_etcd", config.separate_etcd,
                {"etcd runs elsewhere and keeps its quorum, so one node that is up is enough.", "false"});
  section.field("leader_lease", config.leader_lease,
                {"How long the scheduler and controllers stand still after a node is lost.", "15s",
                 "kube-scheduler and kube-controller-manager defaults"});
  Machine usual{.cpu = {8}, .memory = sim::gibibytes(32)};
  declare_type(section, "usual_type", usual, "The machine if none is given; else 8 CPUs, unpriced.");
  declare(section, config.machine, &usual);
  section.field("skew", config.skew,
                {"The hottest node serves this much more than an even share.",
                 "0.3",
                 assumed,
                 {.fit = true, .unit = Unit::share}});
  section.section("costs", "CPU of everything on the control plane, by what causes it.",
                  [&](Section& costs) { declare_costs(costs, config.costs); });
  section.field("etcd_share", config.etcd_share,
                {"The part of a write's cost that falls evenly on all nodes.", "0.25", assumed, {.unit = Unit::share}});
  section.field("commit_latency", config.commit_latency,
                {"A write's wait for etcd's disks.",
                 "3ms",
                 assumed,
                 {.most = 10, .bears_on = "wait.controller", .doubt = doubt::etcd}});
  section.field(
      "background_requests", config.background_requests,
      {"Requests a second from operators and monitoring. Their CPU is in costs.base.", "0", assumed, {.fit = true}});
  section.field("lease_interval", config.lease_interval,
                {"How often each node renews its lease.", "10s", "kubelet defaults", {.least = 0.1}});
  section.field("max_in_flight", config.max_in_flight,
                {"Seats of one API server, for reads and writes together.", "600", apiserver, {.positive = true}});
  section.field("request_timeout", config.request_timeout,
                {"A request fails after this, or after a quarter of it in a queue. A write has 34s at most.",
                 "60s",
                 apiserver,
                 {.least = 1}});
  section.field("event_retention", config.event_retention, {"How long Event objects are kept.", "1h"});
  section.choice("list_seats", config.list_seats, {"objects", "bytes"},
                 {"A LIST takes a seat for each 100 objects up to 10, or from 1.34 for each 100 kB up to 100.", "bytes",
                  "kubernetes/apiserver 1.34"});
  section.field("lists_from_cache", config.lists_from_cache,
                {"LISTs are served from the watch cache, and so count as 1 MB at most.", "true",
                 "kubernetes/apiserver from 1.31"});
  section.field("pod_size", config.pod_size, {"A pod as it is stored.", "6KB", assumed, {.most = 2e6}});
  section.field("event_size", config.event_size, {"An Event as it is stored.", "0.6KB", assumed, {.most = 2e6}});
  section.section("memory_use",
                  "Resident memory of the API server, etcd, the controllers and the scheduler on one node.",
                  [&](Section& memory) { declare_memory(memory, config.memory_use); });
  section.field(
      "restart_time", config.restart_time,
      {"How long an API server is away after it is killed for memory.", "30s", assumed, {.least = 1, .most = 3600}});
}

void declare(Section& section, RateLimit& limit, const char* qps, const char* burst, const char* source,
             const char* bears_on) {
  section.field("qps", limit.qps, {"API calls a second; 0 for no limit.", qps, source, {.bears_on = bears_on}});
  section.field("burst", limit.burst, {"API calls at once.", burst, source, {.positive = true}});
  if (limit.qps > 0 && limit.qps < 0.01) section.reject("qps", "is below 0.01; use 0 for no limit");
}

double load_share(int index, int count, double skew) {
  return count == 1 ? 1 : (1 + skew * (1 - 2.0 * index / (count - 1))) / count;
}

bool has_quorum(const ControlPlaneConfig& config, int lost) {
  return lost == 0 || (config.separate_etcd ? lost < config.count : 2 * lost < config.count);
}

int list_seats(const ControlPlaneConfig& config, double objects, sim::Bytes size) {
  const bool by_objects = config.list_seats == ControlPlaneConfig::ListSeats::objects;
  const double most = by_objects || config.lists_from_cache ? 10 : 100;
  return static_cast<int>(std::clamp(std::ceil(by_objects ? objects / 100 : size.value / 1e5), 1.0, most));
}

ControlPlane::Member::Member(const ControlPlaneConfig& config)
    : cpu(config.machine.cpu), levels(config.max_in_flight) {}

ControlPlane::ControlPlane(const ControlPlaneConfig& config, std::vector<double> objects)
    : config_(config), objects_(std::move(objects)) {
  if (config.count == 0) return;
  for (int i = 0; i < config.count; ++i) members_.emplace_back(config);
  deal_shares();
  sim::spawn(carry_steady_load());
}

void ControlPlane::deal_shares() {
  double end = 0;
  for (int i = 0; i < config_.count; ++i)
    members_[i].share_end = i + 1 < up() ? end += load_share(i, up(), config_.skew) : 1;
}

// A lost node is taken to have held the leases, which is the worse case.
void ControlPlane::lose(int change) {
  lost_ += change;
  if (change > 0) leaderless_until_ = sim::now() + config_.leader_lease;
  deal_shares();
}

sim::Task<bool> ControlPlane::outlast_failure(Level level) {
  constexpr sim::Duration etcd_timeout = sim::seconds(7);  // etcd, ServerConfig.ReqTimeout
  if (level == Level::workload_high) co_await sim::sleep_until(leaderless_until_);
  if (has_quorum()) co_return true;
  co_await sim::sleep(etcd_timeout);
  ++counts_.timed_out;
  co_return false;
}

// Steps of the golden ratio deal requests out in the right shares without a random draw each.
ControlPlane::Member& ControlPlane::next_member() {
  turn_ += std::numbers::phi - 1;
  turn_ -= turn_ >= 1 ? 1 : 0;
  auto member = members_.begin();
  while (member->share_end <= turn_) ++member;
  return *member;
}

double ControlPlane::size_of(int collection) {
  if (collection == no_collection) return 0;
  if (collection != event_collection) return objects_[collection];
  while (!event_dates_.empty() && event_dates_.front() + config_.event_retention < sim::now()) event_dates_.pop_front();
  return objects_[collection] + static_cast<double>(event_dates_.size());
}

void ControlPlane::store(Call call) {
  if (call.collection == event_collection && call.verb == Verb::create) event_dates_.push_back(sim::now());
  if (call.collection < first_platform_collection) return;
  double& objects = objects_[call.collection];
  objects = std::max(0.0, objects + (call.verb == Verb::create ? 1 : call.verb == Verb::remove ? -1 : 0));
}

sim::Bytes ControlPlane::object_size(Call call) const {
  if (call.collection == pod_collection) return config_.pod_size;
  return call.collection == event_collection ? config_.event_size : call.object_size;
}

sim::Task<bool> ControlPlane::serve(Call call, Flow flow) {
  if (members_.empty()) co_return true;
  if (lost_ > 0) {
    const bool available = co_await outlast_failure(flow.level);
    if (!available) co_return false;
  }
  const bool writes = call.verb != Verb::get && call.verb != Verb::list;
  const double objects = call.verb == Verb::list ? size_of(call.collection) : 0;
  const sim::Bytes size = object_size(call) * objects;
  ++(writes ? counts_.writes : call.verb == Verb::list ? counts_.lists : counts_.gets);
  Member& member = next_member();
  const int kills = member.kills;
  PriorityLevel& level = member.levels[flow.level];
  PriorityLevel::Request request(
      level, flow.id, objects > 0 ? std::min(list_seats(config_, objects, size), level.widest_request()) : 1);
  sim::Time deadline = sim::now() + config_.request_timeout;
  if (!request.await_ready()) {
    bool seated = false;
    if (!request.refused()) seated = co_await sim::with_timeout(config_.request_timeout / 4, wait_for(request));
    if (!seated) {
      ++counts_.rejected;
      co_return false;
    }
  }
  bool finished = true;
  if (writes) {
    deadline = std::min(deadline, sim::now() + write_timeout);
    if (call.allocates_address) finished = co_await allocations_.run(allocate_address(member), deadline - sim::now());
    if (finished) finished = co_await write(member, deadline - sim::now());
    if (finished) store(call);
  } else {
    counts_.listed_objects += objects;
    member.listing += size;
    const sim::AtExit release([&member, size] { member.listing -= size; });
    if (objects > 0) check_memory(member);
    finished =
        co_await member.cpu.run(config_.costs.read + config_.costs.listed_object * objects, deadline - sim::now());
  }
  counts_.timed_out += finished ? 0 : 1;
  co_return finished&& member.kills == kills;
}

sim::Task<bool> ControlPlane::write(Member& member, sim::Duration limit) {
  const bool finished = co_await member.cpu.run(config_.costs.write * (1 - config_.etcd_share), limit);
  if (!finished) co_return false;
  steady_work_ += config_.costs.write * config_.etcd_share;
  co_await sim::sleep(config_.commit_latency);
  co_return true;
}

// The allocator holds its lock while it stores the IPAddress, and heeds no timeout: a slow server creates Services
// one at a time (kubernetes, pkg/registry/core/service/ipallocator/cidrallocator.go).
sim::Task<bool> ControlPlane::allocate_address(Member& member) {
  sim::Semaphore::Ticket lock(member.address_lock);
  co_await lock;
  ++counts_.writes;
  co_return co_await write(member, sim::Duration::infinite());
}

// Objects fill every node alike, so they kill all the API servers. LISTs kill the one that serves them.
void ControlPlane::check_memory(Member& member) {
  const ControlPlaneMemory& use = config_.memory_use;
  const sim::Bytes stored = use.base + use.per_node * nodes_ + use.per_pod * objects_[pod_collection];
  const sim::Bytes used = stored + member.listing * use.list_factor;
  const sim::Bytes room = config_.memory_room();
  memory_.peak = std::max(memory_.peak, used);
  if (used <= room || restarting_.running()) return;
  for (Member& other : members_) other.kills += stored > room || &other == &member ? 1 : 0;
  restarting_.start(restart(stored > room ? up() : 1));
}

// A new server is taken to serve as long again before its caches are full and it can be killed again.
sim::Task<> ControlPlane::restart(int count) {
  memory_.kills += count;
  lose(count);
  co_await sim::sleep(config_.restart_time);
  lose(-count);
  co_await sim::sleep(config_.restart_time);
}

sim::Task<> ControlPlane::carry_steady_load() {
  const ControlPlaneCosts& costs = config_.costs;
  for (bool rebalances = false;; rebalances = !rebalances) {
    const sim::Duration step = upkeep_step;
    const double leases = nodes_ / config_.lease_interval.value;
    const sim::Cores uneven =
        costs.per_node * nodes_ + costs.per_pod * objects_[pod_collection] + sim::Cores{leases * costs.write.value};
    const sim::Cores even = costs.base + sim::Cores{std::exchange(steady_work_, {}) / step / std::max(up(), 1)};
    for (int i = 0; i < config_.count; ++i) {
      members_[i].cpu.set_background(i < up() ? even + uneven * load_share(i, up(), config_.skew) : sim::Cores{});
    }
    if (has_quorum()) {
      counts_.writes += leases * step.value;
      counts_.background += config_.background_requests * step.value;
    }
    size_of(event_collection);  // lets old events go
    check_memory(members_.front());
    co_await sim::sleep(step);
    for (int i = 0; rebalances && i < config_.count; ++i) members_[i].levels.rebalance();
  }
}

sim::Task<bool> ApiClient::send(std::span<const Call> calls) {
  for (const Call call : calls) {
    co_await tokens_.take();
    sim::Semaphore::Ticket connection(connections_);
    co_await connection;
    const bool served = co_await control_plane_.serve(call, flow_);
    if (!served) co_return false;
  }
  co_return true;
}

sim::Task<> ApiClient::insist(std::span<const Call> calls) {
  for (const Call call : calls) co_await insist(call);
}

sim::Task<> ApiClient::insist(Call call) {
  // Retry-After grows from 1 s to 32 s while the server keeps refusing.
  for (sim::Duration pause = sim::seconds(1);; pause = std::min(pause * 2, sim::seconds(32))) {
    co_await tokens_.take();
    const bool served = co_await control_plane_.serve(call, flow_);
    if (served) co_return;
    co_await sim::sleep(pause);
  }
}

void ApiClient::record_events(int count) {
  constexpr int longest_backlog = 1000;  // client-go, tools/record/event.go
  unsent_events_ = std::min(unsent_events_ + count, longest_backlog);
  if (unsent_events_ > 0 && !event_sender_.running()) event_sender_.start(send_events());
}

sim::Task<> ApiClient::send_events() {
  static constexpr Call event{Verb::create, event_collection};
  for (; unsent_events_ > 0; --unsent_events_) {
    co_await tokens_.take();
    co_await control_plane_.serve(event, flow_);
  }
}

}  // namespace models
