#include "analysis/study/sizing_config.hpp"

#include <fmt/core.h>

#include "io/text.hpp"

namespace analysis {
namespace {

const models::Names strategy_names{"fixed", "placeholders", "prewarm", "given"};

void declare_architecture(models::Section& section, Architecture& architecture) {
  const models::Names presets = models::Layers::presets("cluster");
  architecture.title = architecture.name;
  section.field("title", architecture.title, {"What reports call it; its name if absent."});
  size_t preset = 0;
  section.choice("preset", preset, presets, {"Its cluster.preset."});
  architecture.preset = presets[preset];
  section.choice("manager", architecture.manager, models::manager_names(), {"That preset's cluster.manager."});
  section.field("min_nodes", architecture.min_nodes,
                {"Fewest servers that run sessions.", "1", "this program", {.most = 20000, .positive = true}});
}

void declare_team(models::Section& section, TeamConfig& team) {
  const char* own = "this program";
  section.field("peak", team.peak,
                {"Most people at work at once. With it, a working day replaces the groups' arrivals and sessions.",
                 {.most = 1e6, .positive = true}});
  section.field("average", team.average,
                {"People at work at once, on average over that day; peak if absent.", {.positive = true}});
  section.field("day", team.day, {"The length of that day.", "8h", models::assumed, {.least = 600, .most = 86400}});
  if (team.average && section.sound() && *team.average > team.peak.value_or(0))
    section.reject("average", team.peak ? fmt::format("is above peak, {}", *team.peak) : "needs peak beside it");
  section.choice("workflows", team.changing, {"settled", "changing"},
                 {"Whether today's use of CPU and memory is a good guide.", "settled", own});
  section.field("margin", team.margin,
                {"The extra load that a design must take if they are changing.",
                 "50%",
                 models::assumed,
                 {.most = 10, .unit = models::Unit::share}});
  section.field("uptime", team.uptime,
                {"The part of working time in which people must have their sessions, such as 99.9%.",
                 {.least = 0.5, .unit = models::Unit::share}});
  section.field("growth", team.growth,
                {"How much larger the team will be within the design's life, such as 50%.",
                 "0",
                 own,
                 {.most = 100, .unit = models::Unit::share}});
  using Manager = models::HostsConfig::Manager;
  for (const size_t index : section.references("existing", {"kubernetes", "slurm"},
                                               {"Either or both of kubernetes and slurm, if people already run them."}))
    team.existing.push_back(index == 0 ? Manager::kubernetes : Manager::slurm);
}

void declare_choice_of_architecture(models::Section& section, SizingConfig& config) {
  section.collection("architectures", "Ways to install the platform, simplest first, for `size` to choose among.",
                     config.architectures, declare_architecture);
  const bool in_use = !config.architectures.empty() || section.describing();
  section.section("team", "What that choice rests on, besides the groups of users.", [&](models::Section& team) {
    if (in_use || section.has("team")) declare_team(team, config.team);
  });
  section.section("failures", "How often a server is lost, for sizing.team.uptime.", [&](models::Section& failures) {
    if (!in_use && !section.has("failures")) return;
    failures.field("server_uptime", config.server_uptime,
                   {"The part of the time that one server is up, maintenance included.",
                    "99.5%",
                    models::assumed,
                    {.least = 0.9, .unit = models::Unit::share}});
    failures.field("repair_time", config.repair_time,
                   {"How long it is away each time.", "1h", models::assumed, {.least = 60, .most = 86400}});
  });
}

}  // namespace

const std::string& name_of(Strategy strategy) { return strategy_names[static_cast<size_t>(strategy)]; }

void declare(models::Section& section, SizingConfig& config, const models::Scenario& scenario) {
  const char* own = "this program";
  const auto types = [&](const char* key, models::Names& names, const char* help) {
    section.custom(key, models::Parameter::Kind::list, {help}, [&](const io::Node& node) {
      for (const std::string& name : models::parse_names(node)) names.push_back(models::machine_named(name).type);
    });
  };
  config.pool = section.reference("pool", names_of(scenario.cluster.pools),
                                  {"The only pool to design afresh. If absent, all that run users or workloads are."});
  types("node_types", config.node_types,
        "Machines for that pool, or else for the one that most users can run in. If absent, its own and the provider's "
        "cheapest for these users.");
  types("control_plane_types", config.control_plane_types,
        "Machines for the control plane; if absent, its family from 4 CPUs and 16Gi up.");
  for (const size_t index : section.references(
           "strategies", {strategy_names.begin(), strategy_names.end() - 1},
           {"Any of fixed, placeholders and prewarm; if absent, all, but only fixed for a fixed pool with no type."}))
    config.strategies.push_back(static_cast<Strategy>(index));
  std::optional<int> min_nodes;
  section.field("min_nodes", min_nodes,
                {"Fewest nodes in that pool at its largest.", {.most = 20000, .positive = true}});
  config.min_nodes = min_nodes.value_or(1);
  section.field("max_nodes", config.max_nodes, {"Most nodes in that pool.", {.most = 20000, .positive = true}});
  if (config.max_nodes && config.min_nodes > *config.max_nodes) section.reject("min_nodes", "is above max_nodes");
  config.services = section.references("services", names_of(scenario.platform.services.services),
                                       {"Services whose replicas may change; if absent, those that have several."});
  section.field("pre_pull", config.pre_pull, {"Whether images may be pulled before users come.", "true", own});
  section.field("rate_limits", config.rate_limits,
                {"Whether the spawn limit, client rate limits and controller workers may be raised.", "true", own});
  section.field("protect_sessions", config.protect_sessions,
                {"Forbid the autoscaler to evict notebooks, so that no design saves money by doing so.", "true", own});
  section.custom("headroom", models::Parameter::Kind::text,
                 {"Whether a design must also pass with one control-plane node fewer, and with one worker fewer in "
                  "each pool: true, "
                  "false or auto. "
                  "That is true, but in the choice of an architecture only if sizing.team.uptime needs a spare server.",
                  "auto", own},
                 [&](const io::Node& node) {
                   config.headroom = io::to_flag(node.text);
                   if (!config.headroom && node.text != "auto")
                     throw models::ValueError(node.text + " is not true, false or auto");
                 });
  section.field("lose_zone", config.lose_zone, {"Whether it must also pass without any one zone.", "false", own});
  section.field("confidence", config.confidence,
                {"The share of runs that must meet every objective.",
                 "95%",
                 own,
                 {.least = 0.8, .most = 0.9999, .unit = models::Unit::share}});
  section.field("runs_per_month", config.runs_per_month,
                {"The same as cost.runs_per_month, which wins.", {.positive = true}});
  declare_choice_of_architecture(section, config);
}

}  // namespace analysis
