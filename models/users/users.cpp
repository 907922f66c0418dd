#include "models/users/users.hpp"

namespace models {
namespace {

const PodSpec& choose_profile(const std::vector<ProfileConfig>& profiles, double draw) {
  double total = 0;
  for (const ProfileConfig& profile : profiles) total += profile.weight;
  for (const ProfileConfig& profile : profiles) {
    draw -= profile.weight / total;
    if (draw < 0) return profile.spec;
  }
  return profiles.back().spec;
}

// An arrival for each of a user's sessions.
std::vector<Arrival> by_seat(std::vector<Arrival> arrivals, const GroupConfig& group, sim::Seed seed) {
  if (group.sessions == 1) return arrivals;
  std::vector<Arrival> starts;
  for (Arrival arrival : arrivals) {
    arrival.user *= group.sessions;
    for (int session = 0; session < group.sessions; ++session, ++arrival.user) {
      starts.push_back(arrival);
      arrival.at += group.session_gap.sample(seed / starts.size());
    }
  }
  sort_by_time(starts);
  return starts;
}

}  // namespace

Users::Users(const std::vector<GroupConfig>& groups, const Calendar& calendar, Platform& platform, Cluster& cluster,
             sim::Seed seed)
    : context_{platform, cluster}, counts_namespaces_(platform.config.verified.pods_in_namespace.has_value()) {
  for (const GroupConfig& config : groups) {
    const sim::Seed own = seed / config.name;
    Group& group = groups_.emplace_back(
        Group{config, groups_.size(), own, LoadFactor(config.usage.surges, calendar),
              by_seat(draw_arrivals(config.arrival, config.count, config.start, calendar, own / "arrival"), config,
                      own / "gaps")});
    counts_namespaces_ |= !config.quota.empty();
    expect(group, group.arrivals);
  }
}

void Users::expect(Group& group, const std::vector<Arrival>& arrivals) {
  for (const Arrival& arrival : arrivals) {
    if (arrival.user >= group.seats.size()) group.seats.resize(arrival.user + 1);
    ++group.seats[arrival.user].to_come;
  }
  to_come_ += arrivals.size();
  sim::spawn(admit(group, arrivals));
}

void Users::come_again(const Repeat& repeat) {
  for (Group& group : groups_) {
    const GroupConfig& config = group.config;
    expect(group, repeated_.emplace_back(
                      by_seat(draw_arrivals(config.arrival, config.count, config.start, repeat, group.seed / "arrival"),
                              config, group.seed / "gaps")));
  }
}

sim::Task<> Users::admit(Group& group, const std::vector<Arrival>& arrivals) {
  for (const Arrival& arrival : arrivals) {
    co_await sim::sleep_until(arrival.at);
    ++group.arrived;
    Seat& seat = group.seats[arrival.user];
    --seat.to_come;
    if (seat.server == nullptr) enrol(group, arrival.user);
    if (seat.present) {  // someone who is already here does not come twice
      --to_come_;
      note_progress();
      continue;
    }
    seat.present = true;
    seat.server->party = {static_cast<uint32_t>(group.index), arrival.meeting};
    ++present_;
    const sim::Seed seed = seat.server->seed = group.seed / arrival.user / ++seat.visits;
    sim::spawn(visit(group, seat, arrival.session ? *arrival.session : group.config.session.sample(seed / "session")));
  }
}

uint64_t Users::person_of(const Group& group, uint32_t user) const {
  if (!group.config.namespace_of) return sim::key_of(group.config.name) + user;
  const Group& owners = groups_[*group.config.namespace_of];
  return person_of(owners, user % std::max(owners.config.count, 1));
}

void Users::enrol(Group& group, uint32_t seat) {
  const GroupConfig& config = group.config;
  const PlatformConfig& platform = context_.platform.config;
  Server& server = *(group.seats[seat].server = &context_.platform.servers.add());
  sim::Stream stream = (group.seed / seat).stream();
  server.spec = &choose_profile(config.profiles, stream.uniform());
  server.first_time = stream.chance(config.first_time);
  server.cullable = platform.kinds[config.kind].interactive;
  server.home_read = config.usage.home_read;
  server.user = person_of(group, seat / config.sessions);
  server.quota = &config.quota;
  server.hub = config.hub;
  if (counts_namespaces_)
    server.space = &namespaces_[platform.spawner.quota.scope == QuotaPolicy::Scope::user ? server.user : config.hub];
  if (!server.first_time)
    server.volume.zone =
        zone_of_disk(context_.cluster.config, *server.spec, seat, static_cast<uint32_t>(group.seats.size()));
}

sim::Task<> Users::visit(const Group& group, Seat& seat, sim::Duration length) {
  const GroupConfig& config = group.config;
  Platform& platform = context_.platform;
  Server& server = *seat.server;
  Journey journey = platform.journey_of(server, platform.config.kinds[config.kind].interactive);
  Session session(config, group.cpu_factor, context_, server, journey);
  --to_come_;
  server.mishaps = 0;
  if (server.state == Server::State::running) server.last_active = sim::Time::infinite();  // left running last time
  bool in = co_await get_in(group, seat, journey);
  note_progress();
  if (in) {
    seat.session = &session;
    in = co_await session.run(length);
    seat.session = nullptr;
  } else {
    context_.uptime.forfeit(length);
  }
  const bool abandons = config.abandon > 0 && (server.seed / "abandon").stream().chance(config.abandon);
  if (in && abandons) {
    session.abandon();
  } else if (abandons && !platform.config.spawner.poll_interval) {  // a start that a page polls for ends with the page
    server.last_active = sim::now();
  } else {
    platform.stop(server);
    server.workspace = {};
    if (seat.to_come == 0 && !platform.config.culler.suspends && platform.servers.retire(server)) seat.server = nullptr;
  }
  seat.present = false;
  --present_;
  note_progress();
}

sim::Task<bool> Users::get_in(const Group& group, Seat& seat, Journey& journey) {
  Stopwatch stopwatch(seat.server->party);
  seat.stopwatch = &stopwatch;
  ++waiting_;
  const sim::Duration patience = group.config.patience.sample(seat.server->seed / "patience");
  const bool each_step = group.config.persistence.patience_each_step;
  const sim::Duration in_all = each_step ? sim::Duration::infinite() : patience;
  const sim::Duration for_a_step = each_step ? patience : sim::Duration::infinite();
  const bool in = co_await sim::with_timeout(in_all, journey.walk(stopwatch, group.config.persistence, for_a_step));
  report(seat);
  co_return in;
}

void Users::report(Seat& seat) {
  if (seat.stopwatch == nullptr) return;  // the end of the run has reported it
  --waiting_;
  seat.stopwatch->enter(Wait::browser);
  context_.cluster.observer.on(std::exchange(seat.stopwatch, nullptr)->visit);
}

sim::Task<bool> Users::all_settled() {
  while (to_come_ > 0 || waiting_ > 0 || context_.recovering > 0) co_await context_.changed.wait();
  co_return true;
}

sim::Task<> Users::all_left() {
  while (to_come_ > 0 || present_ > 0) co_await context_.changed.wait();
}

void Users::describe(Sample& sample) const {
  sample.waiting_users = waiting_;
  sample.recovering = context_.recovering;
  sample.usable = context_.uptime.usable_time();
  sample.unusable = context_.uptime.unusable_time();
}

void Users::cut_off() {
  for (Group& group : groups_) {
    for (Seat& seat : group.seats) {
      if (seat.stopwatch != nullptr) report(seat);
      if (seat.session != nullptr) seat.session->cut_off();
    }
    for (size_t i = group.arrived; i < group.arrivals.size(); ++i)
      context_.cluster.observer.on(Stopwatch({static_cast<uint32_t>(group.index), group.arrivals[i].meeting}).visit);
  }
}

}  // namespace models
