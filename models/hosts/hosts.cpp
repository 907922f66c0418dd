#include "models/hosts/hosts.hpp"

namespace models {

void declare(Section& cluster, HostsConfig& config) {
  cluster.choice("manager", config.manager, {"kubernetes"}, {"Who decides where a session runs.", "kubernetes"});
}

std::unique_ptr<Launcher> make_launcher(const HostsConfig& /*config*/, Cluster& /*cluster*/, sim::Seed /*seed*/) {
  return nullptr;
}

}  // namespace models
