#include "models/hosts/balancer_rules.hpp"

#include <algorithm>
#include <cmath>

#include "sim/random.hpp"

namespace models {

void LoadAverage::sample(double runnable, sim::Duration window) {
  value = std::lerp(runnable, value, std::exp(-(beat / window)));
}

size_t balance(Balancing method, std::span<const ServerLoad> servers, uint64_t user) {
  if (method == Balancing::user_hash)
    return (sim::Seed(user) / "server").stream().below(static_cast<uint32_t>(servers.size()));
  const auto load = [method](const ServerLoad& server) {
    return method == Balancing::system_load ? server.load_average / server.cores : static_cast<double>(server.sessions);
  };
  return std::ranges::min_element(servers, {}, load) - servers.begin();
}

}  // namespace models
