#include "analysis/sizing/architecture.hpp"

#include <fmt/format.h>

#include "analysis/sizing/machines.hpp"
#include "analysis/sizing/settings.hpp"
#include "analysis/sizing/sized.hpp"
#include "analysis/sizing/team.hpp"
#include "analysis/sizing/uptime.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

using models::Path;
using Manager = models::HostsConfig::Manager;

constexpr int search_per_architecture = 70;  // for the estimate of the time left

bool is_set_by_user(const Study& study, const char* key) {
  const models::Parameter* row = study.parameters.find(key);
  if (row == nullptr || row->value.is_null()) return false;
  return row->provenance.origin == models::Origin::user || row->provenance.origin == models::Origin::imported;
}

// The first is the simplest whatever exists. After it, a cluster that people already run is less work than new servers.
std::vector<Architecture> simplest_first(const SizingConfig& config) {
  std::vector<Architecture> order = config.architectures;
  std::stable_partition(order.begin() + 1, order.end(), [&](const Architecture& architecture) {
    return std::ranges::count(config.team.existing, architecture.manager) > 0;
  });
  return order;
}

// A scenario that is on Kubernetes or Slurm already keeps its own kind of it.
bool is_on(const Study& study, const Architecture& architecture) {
  if (architecture.manager == Manager::balancer)
    return study.parameters.resolved["cluster"]["preset"].text == architecture.preset;
  return study.scenario.cluster.hosts.manager == architecture.manager;
}

// The scenario on another architecture, with a pool that is valid there for the search to start from.
Overlay moved_to(const Study& study, const Architecture& architecture) {
  Overlay overlay;
  if (is_on(study, architecture)) return overlay;
  const auto reset = [&](const Path& path) {
    const models::Parameter* row = study.parameters.find(models::join_key(path));
    if (row != nullptr && !row->value.is_null()) overlay.remove(path);
  };
  const bool kubernetes = architecture.manager == Manager::kubernetes;
  overlay.set({"cluster", "preset"}, architecture.preset);
  if (is_set_by_user(study, "cluster.manager"))
    overlay.set({"cluster", "manager"}, models::manager_names()[static_cast<size_t>(architecture.manager)]);
  if (is_set_by_user(study, "cluster.control_plane.count"))
    overlay.set({"cluster", "control_plane", "count"}, kubernetes ? 3 : 0);
  // The scenario's choice of method is for several servers.
  if (architecture.min_nodes == 1 && is_set_by_user(study, "cluster.balancer.method"))
    overlay.set({"cluster", "balancer", "method"}, "none");
  const models::PoolConfig& pool = study.scenario.cluster.pools[pool_to_size(study)];
  for (const char* key : {"min", "max"}) overlay.set({"cluster", "pools", pool.name, key}, architecture.min_nodes);
  for (const char* key : {"initial", "schedule"}) reset({"cluster", "pools", pool.name, key});
  // The platform's own processes would leave a smaller one no room.
  const auto& catalogue = models::machine_catalogue();
  const auto larger = std::ranges::find_if(catalogue, [&](const models::Machine& machine) {
    return machine.family == pool.machine.family && machine.cpu.value >= 4;
  });
  if (pool.machine.cpu.value < 4 && larger != catalogue.end())
    overlay.set({"cluster", "pools", pool.name, "type"}, larger->type);
  if (!kubernetes && !study.scenario.autoscaling.placeholders.empty()) overlay.remove({"autoscaling", "placeholders"});
  if (!kubernetes && !study.sizing.strategies.empty()) overlay.remove({"sizing", "strategies"});
  return overlay;
}

// Against the scenario as it was written, not the pool that the search started from.
std::vector<Setting> changes_from(const Study& study, const Sized& sized) {
  const Study designed = study_under(study, sized);
  Overlay changes;
  const auto add = [&](const Path& path) {
    changes.set(path, designed.parameters.find(models::join_key(path))->value);
  };
  add({"cluster", "preset"});
  for (const char* key : {"type", "min", "max"}) add({"cluster", "pools", sized.design.pool, key});
  std::vector<Setting> settings = settings_between(study, designed, changes);
  std::ranges::copy_if(sized.settings, std::back_inserter(settings), [&](const Setting& setting) {
    return std::ranges::none_of(changes.changes,
                                [&](const auto& change) { return models::join_key(change.first) == setting.key; });
  });
  return settings;
}

struct Tried {
  Option option;
  std::optional<Sized> sized;
};

class Adviser {
 public:
  Adviser(const Study& study, Runner& runner) : study_(study), runner_(runner), crowding_(crowding_checks(study)) {}

  void advise(const Horizon& horizon, SizeResult& result) {
    const TeamLoad load = load_of_team(study_, horizon.team);
    Advice advice{horizon.when, horizon.team, horizon.planned, load.text};
    std::vector<Tried> all;
    for (const Architecture& architecture : simplest_first(study_.sizing)) {
      all.push_back(try_out(architecture, load.overlay));
      advice.options.push_back(all.back().option);
    }
    auto chosen = std::ranges::find_if(all, [](const Tried& tried) { return tried.option.meets; });
    if (chosen != all.end()) {
      advice.recommended = chosen->option.name;
      advice.reason = why(advice.options, chosen - all.begin());
    } else {
      advice.reason = "No architecture meets the objectives.";
      chosen = std::ranges::find_if(all, [](const Tried& tried) { return tried.sized.has_value(); });
      if (chosen == all.end()) throw io::InputError(all.front().option.reason);
    }
    Sized& sized = result.designs.emplace_back(std::move(*chosen->sized));
    std::ranges::copy(crowding_.notes, std::back_inserter(sized.cautions));
    result.advice.push_back(std::move(advice));
  }

 private:
  Tried try_out(const Architecture& architecture, Overlay overlay) {
    const SizingConfig& config = study_.sizing;
    overlay.add(crowding_.overlay);
    overlay.add(moved_to(study_, architecture));
    try {
      if (study_.overlaid(overlay).scenario.cluster.hosts.is_single_server())
        return size_on(architecture, overlay, false);
      // A spare server is bought only for uptime, unless the scenario asks for one.
      const bool spare =
          is_set_by_user(study_, "sizing.headroom") ? config.headroom : config.team.uptime > config.server_uptime;
      Tried tried = size_on(architecture, overlay, spare);
      if (tried.option.meets || !tried.option.loss || spare || is_set_by_user(study_, "sizing.headroom")) return tried;
      return size_on(architecture, overlay, true);
    } catch (const io::InputError& error) {
      return {{.name = architecture.name,
               .title = architecture.title,
               .reason = fmt::format("The scenario cannot run on it: {}.", io::split(error.what(), '\n').front())}};
    }
  }

  Tried size_on(const Architecture& architecture, const Overlay& overlay, bool spare) {
    const SizingConfig& config = study_.sizing;
    Overlay choices;
    choices.set({"sizing", "headroom"}, spare ? "true" : "false");
    choices.set({"sizing", "min_nodes"}, std::max(architecture.min_nodes, config.min_nodes));
    Sized sized = size_for(study_.overlaid(choices), overlay, runner_);
    Option option{architecture.name, architecture.title, sized.feasible, sized.reason, sized.design.text};
    for (const char* name : {"time_to_ready.p90", "users.failed", "usage.slowdown.mean", "usage.out_of_memory"})
      option.metrics.all.push_back(sized.result.metrics[name]);
    if (!is_on(study_, architecture)) {
      std::erase_if(sized.alternatives, [](const Alternative& other) { return other.role == "given"; });
      sized.settings = changes_from(study_, sized);
    }
    if (sized.feasible) {
      option.monthly = sized.cost.monthly;
      option.overlay = sized.overlay;
      option.loss = lose_a_server(study_under(study_, sized), sized, runner_);
      check_uptime(option, sized, spare);
    }
    return {std::move(option), std::move(sized)};
  }

  void check_uptime(Option& option, Sized& sized, bool spare) const {
    const std::optional<double>& needed = study_.sizing.team.uptime;
    const bool alone = sized.design.max_nodes == 1;
    if (needed && option.loss->uptime < *needed - 1e-9) {
      sized.missed = fmt::format("uptime of {:g}%", 100 * *needed);
      sized.reason = fmt::format(
          "It is up {} of the time, short of the {:g}% needed: {}.", percent_text(option.loss->uptime), 100 * *needed,
          alone ? "when its server is lost, nobody can work"
                : fmt::format("a lost server interrupts {:.0f} sessions", option.loss->interrupted));
    } else if (alone && !spare && is_set_by_user(study_, "sizing.headroom") && study_.sizing.headroom) {
      sized.missed = "sizing.headroom";
      sized.reason = "It has no server to spare, as sizing.headroom asks.";
    } else {
      return;
    }
    option.meets = sized.feasible = false;
    option.reason = sized.reason;
  }

  std::string why(const std::vector<Option>& options, size_t chosen) const {
    std::string text = chosen == 0 ? "It meets the objectives, and nothing is simpler."
                                   : "It is the simplest that meets the objectives.";
    for (size_t i = 0; i < chosen; ++i)
      text += fmt::format(" {} does not do. {}", sentence_case(options[i].title), options[i].reason);
    const auto& listed = study_.sizing.architectures;
    if (models::index_of(options[chosen].name, models::names_of(listed)) > chosen)
      text += " You run such a cluster already, which is less work than servers of its own.";
    const Option* cheapest = &options[chosen];
    for (const Option& option : options) {
      if (option.meets && option.monthly && option.monthly < cheapest->monthly) cheapest = &option;
    }
    if (cheapest != &options[chosen])
      text += fmt::format(" {} has cheaper machines, but is more to run.", sentence_case(cheapest->title));
    return text;
  }

  const Study& study_;
  Runner& runner_;
  Crowding crowding_;
};

}  // namespace

std::string sentence_case(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

void choose_architectures(const Study& study, const std::vector<int>& teams, Runner& runner, SizeResult& result) {
  const std::vector<Horizon> horizons = horizons_of(study, teams);
  for (const Horizon& horizon : horizons) {
    const Study loaded = study.overlaid(load_of_team(study, horizon.team).overlay);  // refuses too large a load
    runner.expect(search_per_architecture * static_cast<double>(study.sizing.architectures.size()),
                  heads_of(loaded.scenario));
  }
  Adviser adviser(study, runner);
  for (const Horizon& horizon : horizons) adviser.advise(horizon, result);
}

}  // namespace analysis
