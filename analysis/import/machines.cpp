#include <algorithm>
#include <map>

#include "analysis/import/pools.hpp"
#include "io/text.hpp"

namespace analysis::importing {
namespace {

std::optional<models::Machine> shaped(const char* provider, std::optional<double> cpu, const std::string& kind,
                                      const std::map<std::string, double>& gibibytes_per_cpu) {
  if (!cpu || *cpu < 1 || *cpu > 1000 || !gibibytes_per_cpu.contains(kind)) return std::nullopt;
  return models::Machine{
      .cpu = {*cpu}, .memory = sim::gibibytes(*cpu * gibibytes_per_cpu.at(kind)), .provider = provider};
}

std::optional<models::Machine> amazon_shape(const std::string& family, const std::string& size) {
  if (family.size() < 2 || family[1] < '3' || family[1] > '9') return std::nullopt;
  std::optional<double> cpu;
  if (size == "large" || size == "xlarge") cpu = size == "large" ? 2 : 4;
  if (!cpu && size.ends_with("xlarge")) cpu = 4 * io::to_number(size.substr(0, size.size() - 6)).value_or(0);
  // The small burstable machines keep two CPUs, with less memory and fewer addresses for pods.
  if (family[0] == 't' && (size == "small" || size == "medium")) {
    return models::Machine{.cpu = {2},
                           .memory = sim::gibibytes(size == "small" ? 2 : 4),
                           .eni_pods = size == "small" ? 11 : 17,
                           .provider = "aws"};
  }
  auto machine = shaped("aws", cpu, family.substr(0, 1), {{"c", 2}, {"m", 4}, {"t", 4}, {"r", 8}});
  if (const auto sibling = models::find_machine("m5." + size); machine && sibling) {
    machine->eni_pods = sibling->eni_pods;
    machine->max_volumes = sibling->max_volumes;
  }
  return machine;
}

}  // namespace

std::optional<models::Machine> shape_by_name(const std::string& type) {
  if (const auto parts = io::split(type, '.'); parts.size() == 2) return amazon_shape(parts[0], parts[1]);
  if (const auto parts = io::split(type, '-'); parts.size() == 3) {
    const bool general = parts[0].find_first_of("cent") == 0 && parts[0] != "n1";
    return general ? shaped("gcp", io::to_number(parts[2]), parts[1], {{"standard", 4}, {"highmem", 8}}) : std::nullopt;
  }
  const auto parts = io::split(type, '_');
  if (parts.size() != 3 || parts[0] != "Standard" || parts[1].empty() || parts[2] < "v3") return std::nullopt;
  const std::string digits = parts[1].substr(1, parts[1].find_first_not_of("0123456789", 1) - 1);
  return shaped("azure", io::to_number(digits), parts[1].substr(0, 1), {{"D", 4}, {"E", 8}});
}

std::vector<std::string> usual_types(const std::string& cluster_preset, bool gpus, bool much_memory) {
  const bool google = cluster_preset == "gke";
  std::vector<std::string> families{google ? "n2-highmem-" : "r6i."};
  if (!much_memory) families.insert(families.begin(), google ? "n2-standard-" : "m6i.");
  if (gpus) families = {google ? "g2-standard-" : "g4dn.", "g5."};
  std::vector<std::string> types;
  for (const std::string& family : families) {
    for (const models::Machine& machine : models::common_machines()) {
      if (machine.type.starts_with(family) && (gpus || machine.cpu.value >= 8)) types.push_back(machine.type);
    }
  }
  return types;
}

}  // namespace analysis::importing
