#include "models/cluster/machine.hpp"

#include "io/embedded.hpp"

namespace models {
namespace {

std::vector<Machine> read_catalogue() {
  const std::string path = "configs/machines.yaml";
  std::vector<Machine> machines;
  const io::Node root = io::parse_yaml(std::string(io::embedded_files().at(path)), path);
  for (const io::Node& provider : root.children) {
    for (const io::Node& family : provider["families"].children) {
      for (const io::Node& row : family.children) {
        const auto cell = [&](size_t column, Unit unit) -> std::optional<double> {
          if (column >= row.children.size() || row.children[column].is_null()) return std::nullopt;
          return parse_value(row.children[column].text, unit);
        };
        Machine& machine = machines.emplace_back(Machine{.type = row.key,
                                                         .cpu = {*cell(0, Unit::cores)},
                                                         .memory = sim::gibibytes(*cell(1, Unit::number)),
                                                         .gpus = static_cast<int>(*cell(2, Unit::count)),
                                                         .price = cell(3, Unit::dollars),
                                                         .provider = provider.key,
                                                         .family = family.key,
                                                         .source = provider["source"].text});
        if (const auto volumes = cell(4, Unit::count)) machine.max_volumes = static_cast<int>(*volumes);
        if (const auto megabits = cell(5, Unit::number)) machine.network = sim::Bandwidth{*megabits * 1e6 / 8};
        if (const auto pods = cell(6, Unit::count)) machine.eni_pods = static_cast<int>(*pods);
      }
    }
  }
  return machines;
}

}  // namespace

const std::vector<Machine>& machine_catalogue() {
  static const std::vector<Machine> machines = read_catalogue();
  return machines;
}

void declare(Section& section, Machine& machine, const Machine* usual) {
  Names types;
  for (const Machine& known : machine_catalogue()) types.push_back(known.type);
  const bool typed = section.has("type");
  if (const auto type = section.reference("type", types, {"A machine from the catalogue: see `explain machines`."})) {
    machine = machine_catalogue()[*type];
  } else if (usual != nullptr) {
    machine = *usual;
    if (section.has("cpu") || section.has("memory")) machine = {.cpu = usual->cpu, .memory = usual->memory};
  } else if (!typed && !(section.has("cpu") && section.has("memory"))) {
    section.reject("", "needs a machine: give a type such as m6i.2xlarge, or both cpu and memory");
  }
  const auto override = [&]<class T>(const char* key, T& target, const Spec& spec) {
    std::optional<T> value;
    if (section.field(key, value, spec)) target = *value;
  };
  override("cpu", machine.cpu, {"Virtual CPUs; overrides the type.", {.least = 0.1, .most = 4096}});
  override("memory", machine.memory, {"Advertised memory; overrides the type.", {.positive = true}});
  override("gpus", machine.gpus, {"GPUs; overrides the type.", {.most = 64}});
  section.field("price", machine.price, {"Price of one machine an hour; overrides the type.", {.unit = Unit::dollars}});
}

}  // namespace models
