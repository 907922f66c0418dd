#pragma once

#include <optional>
#include <string>
#include <vector>

#include "parameters/section.hpp"

namespace models {

// For one machine, in US dollars an hour.
struct MachinePrices {
  std::optional<double> on_demand;
  std::optional<double> spot;
  std::optional<double> one_year;  // committed: paid for every hour of the term
  std::optional<double> three_years;
};

struct Machine {
  std::string type;  // empty if it was given by its shape alone
  sim::Cores cpu;
  sim::Bytes memory;  // as advertised
  int gpus = 0;       // physical ones
  std::string gpu_model;
  std::optional<sim::Bytes> gpu_memory;
  // What the user pays, once PriceList::price() has seen it. In the catalogue, the list price in its first region.
  MachinePrices prices;
  bool own_price = false;
  std::optional<double> spot_reclaims;  // the share of spot machines that are taken back in a month
  std::optional<sim::Bandwidth> network;
  std::optional<int> eni_pods;  // pod addresses under Amazon's VPC network plug-in
  std::optional<int> max_volumes;
  int addresses = 1;  // of its subnet
  std::string provider;
  std::string family;
  bool arm = false;
  bool local_boot = false;  // it boots from a disk of its own, which costs nothing more

  // A control plane that the provider runs. Its size is not published, so the catalogue's is assumed.
  bool is_managed() const { return provider == "managed"; }
  // Its type, or else its shape.
  std::string text() const;
};

// The catalogue is in configs/prices. Only the rows that are asked for are read.
std::optional<Machine> find_machine(const std::string& type);
// Throws ValueError with a suggestion.
Machine machine_named(const std::string& type);
// Each family from its smallest machine.
std::vector<Machine> all_machines();
// The current, general-purpose x86 families, which `size`, `init` and `import` choose among.
const std::vector<Machine>& common_machines();
// The list prices in a region; all unknown if the catalogue has none there.
MachinePrices list_prices(const Machine& machine, const std::string& region);
// Those that the catalogue has prices for, starting with the default.
Names priced_regions(const std::string& provider);
// Its entry in configs/prices/providers.yaml; null for no provider.
const io::Node& provider_facts(const std::string& provider);

// A catalogue `type`, whose facts the other keys override, or `cpu` and `memory`. With neither, `usual` if given.
void declare(Section& section, Machine& machine, const Machine* usual = nullptr);
// A key that names a type. Returns whether it did.
bool declare_type(Section& section, const char* key, Machine& machine, const char* help);

}  // namespace models
