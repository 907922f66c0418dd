#include "models/workloads/deployments/deployment_config.hpp"

#include "models/cluster/doubts.hpp"
#include "models/replicas/service.hpp"

namespace models {
namespace {

std::string key_of(const std::string& name) { return "deployments." + name; }

void declare_server(Section& section, DeploymentConfig& config) {
  section.field("usable_cores", config.usable,
                {"What it can use whatever its limit: 1 for Node.js or Python.", "1", assumed, {.positive = true}});
  section.field("max_connections", config.max_connections,
                {"It refuses requests beyond this.", "unlimited", assumed, {.positive = true, .unlimited = true}});
  section.field("keep_alive", config.keep_alive,
                {"How long a connection stays open after its answer.", "0s", assumed, {.most = 3600}});
  section.field("grace", config.grace,
                {"How long a deleted pod goes on with its open requests.", "30s", "terminationGracePeriodSeconds"});
  section.field("idle_files", config.idle_files, {"File descriptors open with no connection.", "10"});
  section.field("files_per_connection", config.files_per_connection, {"And for each connection.", "1"});
  section.field("idle_memory", config.idle_memory,
                {"Memory in use with no connection.", "100Mi", assumed, {.doubt = doubt::resident}});
  section.field("memory_per_connection", config.memory_per_connection, {"And for each connection.", "0"});
}

}  // namespace

void declare(Section& section, DeploymentConfig& config, const ReplicaChoices& choices) {
  config.replicas.key = key_of(config.name);
  declare(section, config.replicas, choices);
  section.section("load", "Requests a second, which arrive independently until run.duration.", [&](Section& load) {
    declare(load, config.load);
    double factor = 1;
    load.field("factor", factor, {"Multiplies the whole curve.", "1"});
    for (Curve::Point& point : config.load.points) point.value *= factor;
  });
  section.section("request", "What one request takes.", [&](Section& request) {
    request.field("cpu", config.cpu, {"CPU time in the pod.", "10ms", assumed, {.doubt = doubt::service_cpu}});
    request.field("wait", config.wait, {"Time with no CPU, such as a database's answer.", "0s"});
    request.field("timeout", config.timeout,
                  {"The client gives up after this.", "60s", assumed, {.most = 3600, .positive = true}});
  });
  section.section("server", "The program in each pod.", [&](Section& server) { declare_server(server, config); });
}

std::vector<Exported> exported_by_deployment(const std::string& name) {
  const std::string key = key_of(name);
  std::vector<Exported> all = exported_by_service(key);
  all.insert(all.end(), {{key, "memory", true}, {key, "open_files", true}});
  return all;
}

}  // namespace models
