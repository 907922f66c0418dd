#include "analysis/advice/architecture.hpp"

#include <fmt/format.h>

#include "analysis/sizing/size.hpp"
#include "analysis/study/edit.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

using models::Path;

constexpr int search_per_architecture = 70;  // for the estimate of the time left

// The first is the simplest whatever exists. After it, a cluster that people already run is less work than new servers.
std::vector<Architecture> simplest_first(const SizingConfig& config) {
  std::vector<Architecture> order = config.architectures;
  std::stable_partition(order.begin() + 1, order.end(), [&](const Architecture& architecture) {
    return std::ranges::count(config.team.existing, architecture.manager) > 0;
  });
  return order;
}

// Against the scenario as it was written, not the pool that the search started from.
std::vector<Setting> changes_from(const Study& study, const Sized& sized) {
  const Study designed = study_under(study, sized);
  Overlay changes;
  const auto add = [&](const Path& path) { changes.set(path, designed.parameters.at(path).value); };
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

  void advise(const Horizon& horizon, AdviceResult& result) {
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
    Sized& sized = result.sizes.designs.emplace_back(std::move(*chosen->sized));
    std::ranges::copy(crowding_.notes, std::back_inserter(sized.cautions));
    result.advice.push_back(std::move(advice));
  }

 private:
  Tried try_out(const Architecture& architecture, Overlay overlay) {
    const SizingConfig& config = study_.sizing;
    overlay.add(crowding_.overlay);
    try {
      overlay.add(moved_to(study_, architecture));
      if (study_.overlaid(overlay).scenario.cluster.placer.single_node) return size_on(architecture, overlay, false);
      // A spare server is bought only for uptime, unless the scenario asks for one.
      const bool spare = config.headroom.value_or(config.team.uptime > config.server_uptime);
      Tried tried = size_on(architecture, overlay, spare);
      if (tried.option.meets || !tried.option.loss || spare || config.headroom) return tried;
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
    Option option{architecture.name, architecture.title, sized.feasible,
                  sized.reason,      sized.design.text,  sized.design.workers};
    for (const char* name : {"time_to_ready.p90", "users.failed", "usage.slowdown.mean", "usage.out_of_memory"})
      option.metrics.all.push_back(sized.result.metrics[name]);
    if (!is_on(study_, architecture)) {
      std::erase_if(sized.alternatives,
                    [](const Alternative& other) { return other.role == Alternative::Role::given; });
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
    } else if (alone && !spare && study_.sizing.headroom.value_or(false)) {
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
      text += fmt::format(" {} does not. {}", io::sentence_case(options[i].title), options[i].reason);
    const auto& listed = study_.sizing.architectures;
    if (models::index_of(options[chosen].name, models::names_of(listed)) > chosen)
      text += " You run such a cluster already, which is less work than servers of its own.";
    const Option* cheapest = &options[chosen];
    for (const Option& option : options) {
      if (option.meets && option.monthly && option.monthly < cheapest->monthly) cheapest = &option;
    }
    if (cheapest != &options[chosen])
      text += fmt::format(" {} has cheaper machines, but is more to run.", io::sentence_case(cheapest->title));
    return text;
  }

  const Study& study_;
  Runner& runner_;
  Crowding crowding_;
};

}  // namespace

bool wants_advice(const Study& study, const SizeRequest& request) {
  return !study.sizing.architectures.empty() && !request.budget && study.scenario.registered_users() > 0;
}

AdviceResult advise(const Study& study, const SizeRequest& request, const RunOptions& options) {
  check_request(study, request);
  Runner runner(options);
  const std::vector<Horizon> horizons = horizons_of(study, request.users);
  for (const Horizon& horizon : horizons) {
    const Study loaded = study.overlaid(load_of_team(study, horizon.team).overlay);  // refuses too large a load
    runner.expect(search_per_architecture * static_cast<double>(study.sizing.architectures.size()),
                  heads_of(loaded.scenario));
  }
  AdviceResult result{{study.name, options.seed, options.replications, study.sizing.confidence}};
  Adviser adviser(study, runner);
  for (const Horizon& horizon : horizons) {
    adviser.advise(horizon, result);
    if (request.thorough) add_extras(result.sizes.designs.back(), study, runner);
  }
  result.sizes.simulations = runner.simulations();
  result.sizes.confidence = confidence_of(result.sizes);
  return result;
}

}  // namespace analysis
