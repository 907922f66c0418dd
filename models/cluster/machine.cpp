#include "models/cluster/machine.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace models {
namespace {

// A type with another shape is another machine: one of its series, a custom one, or one with no name and no price.
void reshape(Machine& machine, const Machine& typed) {
  constexpr double visible = 0.9;  // a node reports a little less memory than is advertised
  const bool attachable = typed.family.starts_with("n1-");
  const auto matches = [&](const Machine& other) {
    return other.cpu.value == machine.cpu.value && machine.memory <= other.memory &&
           machine.memory >= other.memory * visible && (attachable || machine.gpus <= other.gpus);
  };
  if (matches(typed)) return;
  const auto series = [](const Machine& of) { return of.family.substr(0, of.family.find('-')); };
  std::optional<Machine> found;
  for (const Machine& other : all_machines()) {
    if (!found && other.provider == typed.provider && series(other) == series(typed) && matches(other)) found = other;
  }
  if (!found && typed.provider == "gcp") {
    found = find_machine(
        fmt::format("{}-custom-{}-{:.0f}", series(typed), machine.cpu.value, machine.memory / sim::mebibytes(1)));
  }
  if (found && matches(*found)) {
    found->memory = machine.memory;
    found->gpus = machine.gpus;
    machine = *found;
  } else {
    machine.type.clear();
    machine.prices = {};
  }
}

}  // namespace

std::string Machine::text() const {
  if (type.empty()) return show_machine(cpu.value, memory.value, gpus);
  const bool attached = gpus > 0 && family.starts_with("n1-");
  return attached ? fmt::format("{} with {} {}", type, gpus, gpu_model) : type;
}

bool declare_type(Section& section, const char* key, Machine& machine, const char* help) {
  return section.custom(key, Parameter::Kind::text, {help},
                        [&](const io::Node& node) { machine = machine_named(node.text); });
}

void declare(Section& section, Machine& machine, const Machine* usual) {
  if (!declare_type(section, "type", machine, "A machine from the catalogue: see `explain machines`.")) {
    if (usual != nullptr) {
      machine = *usual;
      if (section.has("cpu") || section.has("memory")) machine = {.cpu = usual->cpu, .memory = usual->memory};
    } else if (!section.has("type") && !(section.has("cpu") && section.has("memory"))) {
      section.reject("", "needs a machine: give a type such as m6i.2xlarge, or both cpu and memory");
    }
  }
  const Machine typed = machine;
  const auto override = [&]<class T>(const char* key, T& target, const Spec& spec) {
    std::optional<T> value;
    if (section.field(key, value, spec)) target = *value;
  };
  override("cpu", machine.cpu, {"Virtual CPUs; overrides the type.", {.least = 0.1, .most = 4096}});
  override("memory", machine.memory, {"Advertised memory; overrides the type.", {.positive = true}});
  override("gpus", machine.gpus, {"Physical GPUs; overrides the type.", {.most = 64}});
  if (!typed.type.empty() && !typed.is_managed()) reshape(machine, typed);
  std::optional<double> price;
  machine.own_price =
      section.field("price", price, {"Price of one machine an hour; overrides the type.", {.unit = Unit::dollars}});
  if (price) machine.prices = {price};
}

}  // namespace models
