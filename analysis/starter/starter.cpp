#include "analysis/starter/starter.hpp"

#include <fmt/format.h>

#include "analysis/study/study.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "models/world/capacity.hpp"

namespace analysis {
namespace {

constexpr const char* text = R"(# yaml-language-server: $schema=./{schema}
# For completion and checks in an editor, keep that file beside this one: spawncast schema > {schema}
#
#   spawncast run FILE --report report.html   do they get in, how fast, and what breaks first?
#   spawncast size FILE                       the cheapest cluster that copes
#   spawncast explain FILE                    every key, its value and where that came from
version: 1
description: {users} users start notebooks within {within}

platform:
  preset: {platform}  # one of {platforms}

cluster:
  preset: {cluster}  # one of {clusters}
  pools:
    notebooks:
      type: {type}  # seats {seats} of these notebooks; see `spawncast explain machines`, or give cpu and memory
{size}
  # quota: {{cpu: 500}}  # the cloud account's limit on workers

images:
  notebook: {{size: 3GB}}  # a guess: put your image's size, unpacked

users:
  everyone:
    count: {users}
    arrival: {{within: {within}}}  # each at a random time; or {{every: 3s}}, or {{trace: starts.csv}}
    image: notebook
{needs}
    session: 1h  # a guess; any duration may be a distribution, such as {{uniform: [30m, 2h]}}
    # first_time: 100%  # the share who are new, and need a volume made

objectives:  # guesses: put your own. `run` exits with 3 if one is missed
  time_to_ready.p90: "<= 5m"  # from the first click to a usable notebook
  users.failed: "<= 0"
{more})";

constexpr const char* autoscaled_size =
    R"(      min: {}  # seats everyone, with a node to spare. Lower it to see what waiting for new nodes does
      max: {}  # above min, the autoscaler adds nodes)";

constexpr const char* crowding_objective =
    R"(  usage.out_of_memory: "<= 0"  # nobody queues on plain servers; sessions are killed instead
)";

constexpr const char* team_questions = R"(
sizing:
  team:  # `size` chooses the simplest architecture for this team, now and doubled
    workflows: settled  # or changing, which adds a margin
    # peak: 20  # most people at work at once; with it, a working day replaces arrival and session
    # average: 12
    # uptime: 99.9%
    # growth: 50%
    # existing: [kubernetes, slurm]  # clusters that you run already
)";

struct Pool {
  const models::Machine* machine;
  int64_t seats = 0;
  int64_t nodes = 1;
};

// What the presets make of a scenario.
struct Kind {
  models::PlacerRules placer;
  bool has_architectures = false;
};

std::string text_of(const StarterRequest& request, const Kind& kind, const Pool& pool) {
  using fmt::arg;
  const bool reserves = kind.placer.reserves;
  const std::string size =
      reserves ? fmt::format(fmt::runtime(autoscaled_size), pool.nodes, pool.nodes + (pool.nodes + 3) / 4)
               : fmt::format("      min: {}  # enough for what they use on average", pool.nodes);
  const std::string needs =
      reserves
          ? fmt::format("    requests: {{memory: {}}}  # set aside for each; add cpu if your platform requests it",
                        request.memory)
          : fmt::format("    usage: {{memory: {}}}  # what each really uses; see also cpu, threads, working and idle",
                        request.memory);
  const std::string more =
      std::string(reserves ? "" : crowding_objective) + (kind.has_architectures ? team_questions : "");
  const auto presets = [](const char* section) {
    return fmt::to_string(fmt::join(models::Layers::presets(section), ", "));
  };
  return fmt::format(fmt::runtime(text), arg("schema", schema_file), arg("users", request.users),
                     arg("within", request.within), arg("needs", needs), arg("platform", request.platform),
                     arg("platforms", presets("platform")), arg("cluster", request.cluster),
                     arg("clusters", presets("cluster")), arg("type", pool.machine->type), arg("seats", pool.seats),
                     arg("size", size), arg("more", more));
}

Study study_of(const StarterRequest& request, const Kind& kind, const Pool& pool) {
  models::Layers layers;
  layers.add({"init", "", io::parse_yaml(text_of(request, kind, pool), "init")});
  return Study::load("init", layers);
}

// From a scenario of one large machine, which suits every preset.
Kind kind_of(const StarterRequest& request) {
  const auto& catalogue = models::common_machines();
  const models::Machine& largest = *std::ranges::max_element(catalogue, {}, &models::Machine::cpu);
  const Study study = study_of(request, {{.reserves = false}}, {&largest});
  return {study.scenario.cluster.placer, !study.sizing.architectures.empty()};
}

std::optional<Pool> pool_of(const StarterRequest& request, const Kind& kind, const models::Machine& machine) {
  constexpr int most_nodes = 10000;
  const models::Scenario scenario = study_of(request, kind, {&machine}).scenario;
  const size_t pool = models::index_of("notebooks", names_of(scenario.cluster.pools));
  const auto demand = models::Capacity(scenario).demand(pool, scenario.cluster.pools[pool].room());
  if (!demand || demand->nodes_per_session() > 1) return std::nullopt;
  const int64_t seats = std::llround(1 / demand->nodes_per_session());
  if (kind.placer.single_node) return seats >= request.users ? std::optional(Pool{&machine, seats, 1}) : std::nullopt;
  // A balancer does not look at memory, so its servers fill unevenly. The margin is assumed.
  const int nodes = demand->nodes_for(request.users * (kind.placer.reserves ? 1 : 1.5));
  return nodes < most_nodes ? std::optional(Pool{&machine, seats, nodes + 1}) : std::nullopt;
}

std::string checked(const char* flag, const std::string& value, models::Unit unit, double least, double most) {
  try {
    const double amount = parse_value(value, unit);
    if (amount >= least && amount <= most) return std::string(io::trim(value));
  } catch (const models::ValueError& error) {
    throw io::InputError(fmt::format("{}: {}", flag, error.what()));
  }
  throw io::InputError(
      fmt::format("{}: {} is not between {} and {}", flag, value, write_value(least, unit), write_value(most, unit)));
}

std::string usual_cluster(const std::string& platform) {
  for (const std::string& cluster : models::Layers::presets("cluster")) {
    if (platform.starts_with(cluster)) return cluster;
  }
  return "eks";
}

}  // namespace

std::string starter_scenario(StarterRequest request) {
  request.within = checked("--within", request.within, models::Unit::seconds, 0, 30 * 86400);
  request.memory = checked("--memory", request.memory, models::Unit::bytes, 0x1p24, 0x1p42);
  if (request.cluster.empty()) request.cluster = usual_cluster(request.platform);
  const std::string provider = request.cluster == "gke" ? "gcp" : request.cluster == "aks" ? "azure" : "aws";
  const auto price = [](const Pool& pool) { return *pool.machine->prices.on_demand * static_cast<double>(pool.nodes); };
  const Kind kind = kind_of(request);
  std::optional<Pool> best;
  for (const models::Machine& machine : models::common_machines()) {
    // On smaller machines the system takes most of the room.
    if (machine.provider != provider || machine.gpus > 0 || !machine.prices.on_demand || machine.cpu.value < 4)
      continue;
    const auto pool = pool_of(request, kind, machine);
    if (pool && (!best || price(*pool) < price(*best))) best = pool;
  }
  if (!best && kind.placer.single_node) {
    throw io::InputError(
        fmt::format("no catalogue machine carries {} sessions of {} alone; try --cluster load-balanced", request.users,
                    request.memory));
  }
  if (!best) {
    throw io::InputError(fmt::format(
        "no pool of a catalogue machine seats {} notebooks of {}; ask for less, then edit the pool's cpu and memory",
        request.users, request.memory));
  }
  return text_of(request, kind, *best);
}

}  // namespace analysis
