#pragma once

#include <optional>
#include <string>
#include <vector>

#include "parameters/section.hpp"

namespace models {

struct Machine {
  std::string type;  // empty if it was given by its shape alone
  sim::Cores cpu;
  sim::Bytes memory;  // as advertised
  int gpus = 0;
  std::optional<double> price;  // US dollars an hour
  std::optional<sim::Bandwidth> network;
  std::optional<int> eni_pods;  // pod addresses under Amazon's VPC network plug-in
  std::optional<int> max_volumes;
  std::string provider;
  std::string family;
  std::string source;  // of the shape and the price, with region and date

  bool is_managed() const { return provider == "managed"; }  // a control plane that the provider runs
};

// From configs/machines.yaml.
const std::vector<Machine>& machine_catalogue();

// A catalogue `type`, whose facts the other keys override, or `cpu` and `memory`. With neither, `usual` if given.
void declare(Section& section, Machine& machine, const Machine* usual = nullptr);

}  // namespace models
