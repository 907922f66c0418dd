#include "models/events/event_config.hpp"

#include <numeric>

#include <fmt/format.h>

#include "io/text.hpp"

namespace models {
namespace {

constexpr double most_nodes = 20000;

std::string as_subject(int count, const char* noun) { return io::counted(count, noun) + (count == 1 ? " is" : " are"); }

// Reads one entry of `events`.
class EventReader {
 public:
  EventReader(Section& section, EventConfig& event, const EventTargets& targets)
      : section_(section), event_(event), targets_(targets), pools_(targets.cluster.pools) {}

  void read() {
    const bool dated =
        section_.custom("at", Parameter::Kind::text,
                        {"When it begins: 20m into the run, or every day at 09:05, or every week at Mon 09:05."},
                        [&](const io::Node& node) { event_.at = Moment::parse(node.text); });
    if (!section_.has("at")) section_.reject("at", "is missing. When does it begin? Write 20m or 09:05");
    std::optional<sim::Duration> length;
    section_.field("for", length, {"How long it lasts; without it, the change stays.", {.positive = true}});
    event_.length = length.value_or(sim::Duration::infinite());

    failures();
    maintenance();
    action("load", "Multiplies a load.", &EventReader::load);
    flag("observe", "Changes nothing: it gives this window metrics of its own.", action::ChangeLoad{},
         "nothing changes", {.stays = true});
    for (const std::string& key : actions_) {
      if (section_.has(key)) event_.key = key;
    }
    if (std::ranges::count_if(actions_, [&](const std::string& key) { return section_.has(key); }) != 1)
      section_.reject(
          "", fmt::format("give exactly one of {}; write {{}} for one with no settings", fmt::join(actions_, ", ")));
    if (dated && targets_.duration && event_.at.dates(targets_.week_time, {}, *targets_.duration).empty())
      section_.reject("at", "is after the end of the run; change it, run.start or run.duration");
  }

 private:
  // The keys of an action that is not chosen are left out, or their defaults would count among the inputs.
  void action(const char* key, const char* help, void (EventReader::*declare)(Section&)) {
    actions_.emplace_back(key);
    section_.section(key, help, [&](Section& inner) {
      if (section_.has(key) || inner.describing()) (this->*declare)(inner);
    });
  }

  void flag(const char* key, const char* help, EventConfig::Action action, const char* summary, EventTraits traits) {
    actions_.emplace_back(key);
    bool set = true;
    if (section_.field(key, set, {help})) choose(std::move(action), summary, traits);
    if (!set) section_.reject(key, "is false, so nothing would happen; to drop the event, set it to null");
  }

  void choose(EventConfig::Action action, std::string summary, EventTraits traits) {
    event_.traits = traits;
    event_.action = std::move(action);
    event_.summary = std::move(summary);
  }

  void takes_its_own_time() {
    if (section_.has("for")) section_.reject("for", "does not apply: this lasts as long as its work takes");
  }

  void failures() {
    action("lose_nodes", "Workers stop answering. Without `for` they are replaced.", &EventReader::lose_nodes);
    action("reclaim", "The provider takes spot nodes back, and they are drained at once.", &EventReader::reclaim);
    actions_.insert(actions_.end(), {"lose_zone", "lose_control_plane"});
    const Names& zones = targets_.cluster.zones;
    if (const auto zone = section_.reference("lose_zone", zones,
                                             {"The workers, control-plane nodes and volumes of this zone are lost."}))
      choose(action::LoseZone{*zone}, fmt::format("zone {} is lost", zones[*zone]),
             {.stays = true, .blocks_starts = true, .takes_control_plane_nodes = true});
    std::optional<int> count;
    if (section_.field("lose_control_plane", count, {"This many control-plane nodes are lost.", {.positive = true}})) {
      const int all = targets_.cluster.control_plane.count;
      if (*count > all) section_.reject("lose_control_plane", fmt::format("the control plane has only {}", all));
      choose(action::LoseControlPlane{*count}, as_subject(*count, "control-plane node") + " lost",
             {.stays = true,
              .blocks_starts = !has_quorum(targets_.cluster.control_plane, *count),
              .takes_control_plane_nodes = true});
    }
    action("restart", "Replicas of a service are down for its startup time, or `for`.", &EventReader::restart);
    flag("registry_outage", "Every pull fails.", action::RegistryOutage{}, "the registry is down",
         {.stays = true, .blocks_starts = true});
    action("capacity_outage", "The provider has no new machine to give; write {} for all pools.",
           &EventReader::capacity_outage);
  }

  void maintenance() {
    action("upgrade", "Replaces the control plane's nodes in turn, then the workers.", &EventReader::upgrade);
    action("resize", "Changes a pool's range.", &EventReader::resize);
    flag("suspend", "Stops every server and removes every worker, until `for` has passed or a resume.",
         action::Suspend{}, "the platform is suspended", {.blocks_starts = true});
    flag("resume", "Ends a suspension: pools return to their minimum, and the platform opens.", action::Resume{},
         "the platform is resumed", {});
    if (section_.has("resume")) takes_its_own_time();
    action("backup", "Lists every object and copies the shared homes.", &EventReader::backup);
  }

  std::vector<size_t> some_pools(Section& section) {
    if (const auto pool = section.reference("pool", names_of(pools_), {"Only in this pool; in all if absent."}))
      return {*pool};
    std::vector<size_t> all(pools_.size());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

  std::string place_of(const std::vector<size_t>& pools) const {
    return pools.size() == 1 && pools_.size() > 1 ? " in pool " + pools_[pools.front()].name : "";
  }

  action::Victims victims(Section& section) {
    action::Victims victims{some_pools(section)};
    section.field("count", victims.count, {"How many; 1 if absent.", {.most = most_nodes, .positive = true}});
    section.field("share", victims.share,
                  {"Or this part of them, rounded up.", {.positive = true, .unit = Unit::share}});
    section.field("busiest", victims.busiest, {"Those with the most pods, instead of any.", "false"});
    if (victims.count && victims.share) section.reject("", "give count or share, not both");
    return victims;
  }

  std::string words_for(const action::Victims& victims, const char* fate) const {
    const std::string number = victims.share ? fmt::format("{:g}% of the nodes are", 100 * *victims.share)
                                             : as_subject(victims.count.value_or(1), "node");
    return fmt::format("{} {}{}", number, fate, place_of(victims.pools));
  }

  void lose_nodes(Section& section) {
    const action::LoseNodes lose{victims(section)};
    choose(lose, words_for(lose, "lost"), {});
  }

  void reclaim(Section& section) {
    const action::Reclaim reclaim{victims(section)};
    choose(reclaim, words_for(reclaim, "reclaimed"), {});
    takes_its_own_time();
  }

  void restart(Section& section) {
    const std::vector<ServiceConfig>& services = targets_.services;
    const auto service = section.reference("service", names_of(services), {"One of platform.services."}, true);
    std::optional<int> replicas;
    section.field("replicas", replicas, {"How many at once; all if absent.", {.positive = true}});
    if (!service) return;
    const ServiceConfig& config = services[*service];
    const bool all = !replicas || *replicas >= config.set.most();
    choose(action::Restart{*service, replicas},
           all ? config.name + " restarts"
               : fmt::format("{} of {} replicas of {} restart", *replicas, config.set.most(), config.name),
           {.blocks_starts = all});
  }

  void capacity_outage(Section& section) {
    const action::CapacityOutage outage{some_pools(section)};
    choose(outage, "no new machine can be had" + place_of(outage.pools), {.stays = true, .blocks_starts = true});
  }

  void upgrade(Section& section) {
    action::Upgrade upgrade{some_pools(section)};
    const char* source = "GKE's surge upgrades";
    section.field("surge", upgrade.surge,
                  {"Nodes at a time whose replacement is ready before they are drained.", "1", source, {.most = 1000}});
    section.field("unavailable", upgrade.unavailable,
                  {"And nodes at a time that are drained first.", "0", source, {.most = 1000}});
    section.field("grace", upgrade.grace, {"How long a cordoned node's sessions get to end by themselves.", "0s"});
    section.field(
        "control_plane_time", upgrade.control_plane_time,
        {"How long each control-plane node takes; 0 leaves them alone.", "5m", assumed, {.bears_on = "availability"}});
    section.field("offline", upgrade.offline, {"Every server is stopped meanwhile, and none can start.", "false"});
    if (section.sound() && upgrade.surge + upgrade.unavailable == 0)
      section.reject("surge", "and unavailable are both 0, so no node could be replaced");
    choose(upgrade, "a rolling upgrade" + place_of(upgrade.pools),
           {.blocks_starts = upgrade.offline || targets_.cluster.control_plane.count == 1,
            .takes_control_plane_nodes = upgrade.control_plane_time.value > 0});
    takes_its_own_time();
  }

  void resize(Section& section) {
    const auto index = section.reference("pool", names_of(pools_), {"The pool."}, true);
    action::Resize resize{index.value_or(0)};
    section.field("min", resize.min, {"Its new minimum; max rises to it if need be.", {.most = most_nodes}});
    section.field("max", resize.max,
                  {"Its new maximum; the emptiest nodes above it are drained.", {.most = most_nodes}});
    if (!section.sound()) return;
    if (!resize.min && !resize.max) section.reject("", "needs min, max or both");
    if (resize.max && resize.max < resize.min) section.reject("max", "is below min");
    choose(
        resize,
        fmt::format("pool {} gets{}{}", pools_[resize.pool].name, resize.min ? fmt::format(" min {}", *resize.min) : "",
                    resize.max ? fmt::format(" max {}", *resize.max) : ""),
        {});
  }

  void backup(Section& section) {
    action::Backup backup;
    section.field(
        "data", backup.data,
        {"What is read from the file server, at cluster.volumes.shared_throughput.", {.bears_on = "availability"}});
    section.field("offline", backup.offline, {"Every server is stopped meanwhile, and none can start.", "false"});
    choose(backup, "a backup of " + show_value(backup.data.value, Unit::bytes), {.blocks_starts = backup.offline});
    takes_its_own_time();
  }

  void load(Section& section) {
    const Names& keys = targets_.loads;
    const auto index = section.reference(
        "of", keys, {"users.NAME, users.NAME.usage.cpu, deployments.NAME, batch.NAME.jobs.NAME or pipelines.NAME."},
        true);
    double times = 1;
    section.field("times", times, {"The factor; 0 stops it.", {.most = 1000}});
    if (!index) return;
    choose(action::ChangeLoad{index, times}, fmt::format("{} is multiplied by {:g}", keys[*index], times),
           {.stays = true});
  }

  Section& section_;
  EventConfig& event_;
  const EventTargets& targets_;
  const std::vector<PoolConfig>& pools_;
  Names actions_;
};

}  // namespace

void declare(Section& root, std::vector<EventConfig>& events, const EventTargets& targets) {
  root.collection("events", "Failures, maintenance and changes of load, by name.", events,
                  [&](Section& section, EventConfig& event) { EventReader(section, event, targets).read(); });
  const auto has = [&]<class Action>(const Action& /*kind*/) {
    return std::ranges::any_of(events,
                               [](const EventConfig& event) { return std::holds_alternative<Action>(event.action); });
  };
  if (root.sound() && has(action::Resume{}) && !has(action::Suspend{}))
    root.reject("events", "one resumes the platform, but nothing suspends it");
}

}  // namespace models
