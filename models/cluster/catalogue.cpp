// Reads the machine tables in configs/prices. They are our own, with no quoting, so a line is split at its commas.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/embedded.hpp"
#include "io/text.hpp"
#include "models/cluster/machine.hpp"

namespace models {
namespace {

constexpr std::array providers{"aws", "gcp", "azure"};

std::string_view price_table(const std::string& name) {
  const auto found = io::embedded_files().find("configs/prices/" + name + ".csv");
  return found == io::embedded_files().end() ? "" : found->second;
}

Names cells_from(std::string_view table, size_t start) {
  return io::split(table.substr(start, table.find('\n', start) - start), ',');
}

Names row_of(std::string_view table, const std::string& type) {
  const size_t start = type.find(',') == std::string::npos ? table.find('\n' + type + ',') : std::string_view::npos;
  return start == std::string_view::npos ? Names() : cells_from(table, start + 1);
}

MachinePrices prices_in(const std::string& cell) {
  Names parts = io::split(cell, '/');
  parts.resize(4);
  return {io::to_number(parts[0]), io::to_number(parts[1]), io::to_number(parts[2]), io::to_number(parts[3])};
}

Machine machine_in(Names row, const char* provider) {
  enum { type, family, cpus, gib, gpus, gpu_model, gpu_gib, prices, reclaims, volumes, mbit_s, pods, traits };
  row.resize(traits + 1);
  const auto number = [&](size_t column) { return io::to_number(row[column]); };
  const auto has = [&](const char* trait) { return row[traits].find(trait) != std::string::npos; };
  Machine machine{.type = row[type],
                  .cpu = {*number(cpus)},
                  .memory = sim::gibibytes(*number(gib)),
                  .gpus = static_cast<int>(*number(gpus)),
                  .gpu_model = row[gpu_model],
                  .prices = prices_in(row[prices]),
                  .spot_reclaims = number(reclaims),
                  .provider = provider,
                  .family = row[family],
                  .arm = has("arm"),
                  .local_boot = has("local-boot")};
  if (const auto size = number(gpu_gib)) machine.gpu_memory = sim::gibibytes(*size);
  if (const auto count = number(volumes)) machine.max_volumes = static_cast<int>(*count);
  if (const auto megabits = number(mbit_s)) machine.network = sim::Bandwidth{*megabits * 1e6 / 8};
  if (const auto count = number(pods)) machine.eni_pods = static_cast<int>(*count);
  return machine;
}

// Those whose row holds `text`.
std::vector<Machine> machines_with(std::string_view text) {
  std::vector<Machine> machines;
  for (const char* provider : providers) {
    const std::string_view table = price_table(provider);
    for (size_t at = table.find(text, table.find('\n')); at != std::string_view::npos;
         at = table.find(text, table.find('\n', at)))
      machines.push_back(machine_in(cells_from(table, table.rfind('\n', at) + 1), provider));
  }
  return machines;
}

// Compute Engine's `n2-custom-8-32768`, with its memory in MiB. N1 leaves out the series.
std::optional<Machine> custom_machine(const std::string& type) {
  const Names parts = io::split(type.starts_with("custom-") ? "n1-" + type : type, '-');
  if (parts.size() != 4 || parts[1] != "custom") return std::nullopt;
  const io::Node& rates = provider_facts("gcp")["custom"][parts[0]];
  const double cpus = io::to_number(parts[2]).value_or(0);
  const double gib = io::to_number(parts[3]).value_or(0) / 1024;
  const auto rate = [&](size_t index) { return *io::to_number(rates.children[index].text); };
  if (rates.is_null() || cpus < 1 || cpus > 224 || cpus != std::floor(cpus) || gib < cpus / 2 || gib > cpus * rate(2))
    return std::nullopt;
  return Machine{.type = type,
                 .cpu = {cpus},
                 .memory = sim::gibibytes(gib),
                 .prices = {cpus * rate(0) + gib * rate(1)},
                 .max_volumes = 127,
                 .provider = "gcp",
                 .family = parts[0] + "-custom"};
}

}  // namespace

const io::Node& provider_facts(const std::string& provider) {
  const std::string path = "configs/prices/providers.yaml";
  static const io::Node root = io::parse_yaml(std::string(io::embedded_files().at(path)), path);
  return root[provider];
}

std::optional<Machine> find_machine(const std::string& type) {
  if (type == "managed") {
    return Machine{
        .type = type, .cpu = {8}, .memory = sim::gibibytes(32), .prices = {0}, .provider = type, .family = type};
  }
  for (const char* provider : providers) {
    if (Names row = row_of(price_table(provider), type); !row.empty()) return machine_in(std::move(row), provider);
  }
  return custom_machine(type);
}

Machine machine_named(const std::string& type) {
  if (const auto machine = find_machine(type)) return *machine;
  const std::vector<Machine> all = all_machines();
  Names types;
  for (const Machine& known : all) types.push_back(known.type);
  return all[index_of(type, types)];
}

std::vector<Machine> all_machines() { return machines_with(","); }

const std::vector<Machine>& common_machines() {
  static const std::vector<Machine> machines = machines_with(",common");
  return machines;
}

Names priced_regions(const std::string& provider) {
  Names regions = cells_from(price_table(provider + "-regions"), 0);
  regions.resize(std::max<size_t>(regions.size(), 1));
  regions.front() = provider_facts(provider)["region"].text;
  return regions;
}

MachinePrices list_prices(const Machine& machine, const std::string& region) {
  const Names regions = priced_regions(machine.provider);
  const auto column = static_cast<size_t>(std::ranges::find(regions, region) - regions.begin());
  if (column == 0) return machine.prices;
  const Names row = row_of(price_table(machine.provider + "-regions"), machine.type);
  return column < row.size() ? prices_in(row[column]) : MachinePrices{};
}

}  // namespace models
