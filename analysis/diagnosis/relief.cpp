#include "analysis/diagnosis/relief.hpp"

namespace analysis {
namespace {

using models::Path;

class Reliever {
 public:
  Reliever(const Study& study, double factor) : study_(study), scenario_(study.scenario), factor_(factor) {}

  Relief of(const Bottleneck& cause) && {
    std::string text = change(cause.kind, cause.subject);
    return {overlay_, overlay_.changes.empty() ? "" : std::move(text)};
  }

 private:
  std::string change(const std::string& kind, const std::string& subject) {
    if (kind == "seats") return more_nodes(subject);
    if (kind == "node_boot" || kind == "image_pull") return warm_nodes();
    if ((kind == "cpu" || kind == "memory") && !scenario_.cluster.hosts.reserves()) return larger_servers(kind);
    if (kind == "service") return more_replicas(subject);
    if (kind == "control_plane") {
      const double cores = std::min(scenario_.cluster.control_plane.machine.cpu.value * factor_, 4096.0);
      overlay_.set({"cluster", "control_plane", "cpu"}, write_value(cores, models::Unit::cores));
      return "larger control-plane nodes";
    }
    if (kind == "quota") return remove({"cluster", "quota"}, "no cloud quota");
    if (kind == "namespace_quota") {
      overlay_.remove({"users", subject, "quota"});
      return remove({"platform", "quota"}, "no quota on namespaces");
    }
    if (kind == "registry_limit") return remove({"cluster", "pulls", "limit"}, "no limit on pulls");
    if (kind == "evictions" && !scenario_.groups.empty() && !scenario_.groups.front().largest_pod().do_not_disrupt) {
      overlay_.set({"platform", "pod", "do_not_disrupt"}, "true");
      return "notebooks that are never evicted";
    }
    const bool own = std::ranges::count(names_of(scenario_.platform.controllers), subject) > 0;
    const Path controller = own ? Path{"platform", "controllers", subject} : Path{"cluster", "controller_manager"};
    const Path spawner{"platform", "spawner"};
    if (kind == "rate_limit") return raise(controller, {"qps", "burst"}, "a higher client rate limit");
    if (kind == "controller") return raise(controller, {"workers"}, "more workers in that controller");
    if (kind == "scheduler") return raise({"cluster", "scheduler"}, {"qps", "burst"}, "a higher scheduler rate limit");
    if (kind == "api_seats") return raise({"cluster", "control_plane"}, {"max_in_flight"}, "more API server seats");
    if (kind == "spawn_limit") return raise(spawner, {"concurrent_limit"}, "a higher spawn limit");
    if (kind == "server_limit") return raise(spawner, {"server_limit"}, "a higher server limit");
    if (kind == "timeout") return raise(spawner, {"start_timeout", "http_timeout"}, "longer timeouts");
    if (kind == "shared_home") return raise({"cluster", "volumes"}, {"shared_throughput"}, "faster home storage");
    if (kind == "volumes")
      return raise({"cluster", "volumes"}, {"attachers", "provisioners", "qps", "burst"}, "higher CSI driver limits");
    return "";
  }

  std::string remove(const Path& path, const char* text) {
    overlay_.remove(path);
    return text;
  }

  std::string raise(Path path, std::initializer_list<const char*> keys, const char* text) {
    path.emplace_back();
    for (const char* key : keys) {
      path.back() = key;
      if (auto value = scaled(*study_.parameters.find(models::join_key(path)), factor_)) overlay_.set(path, *value);
    }
    return text;
  }

  void set_max(const models::PoolConfig& pool, double nodes) {
    const auto max = static_cast<int>(std::min(std::ceil(nodes), 20000.0));
    if (max <= pool.max) return;
    overlay_.set({"cluster", "pools", pool.name, "max"}, max);
    if (pool.min < pool.max) return;
    overlay_.set({"cluster", "pools", pool.name, "min"}, max);
    overlay_.remove({"cluster", "pools", pool.name, "initial"});
  }

  // In the named pool, or with no name in all that seat users.
  std::string more_nodes(const std::string& name) {
    for (size_t i = 0; i < scenario_.cluster.pools.size(); ++i) {
      const models::PoolConfig& pool = scenario_.cluster.pools[i];
      if (name.empty() ? seats_users(scenario_, i) : pool.name == name) set_max(pool, pool.max * factor_);
    }
    return "more nodes";
  }

  // `resource` is cpu or memory. Under a balancer more servers may not be shared evenly, and one alone can have no
  // more.
  std::string larger_servers(const std::string& resource) {
    const bool cpu = resource == "cpu";
    for (size_t i = 0; i < scenario_.cluster.pools.size(); ++i) {
      const models::PoolConfig& pool = scenario_.cluster.pools[i];
      if (!seats_users(scenario_, i)) continue;
      const double amount = cpu ? std::min(pool.machine.cpu.value * factor_, 4096.0)
                                : std::min(pool.machine.memory.value * factor_, 0x1p46);
      overlay_.set({"cluster", "pools", pool.name, resource},
                   write_value(amount, cpu ? models::Unit::cores : models::Unit::bytes));
    }
    return cpu ? "servers with more CPUs" : "servers with more memory";
  }

  std::string warm_nodes() {
    for (size_t i = 0; i < scenario_.cluster.pools.size(); ++i) {
      const models::PoolConfig& pool = scenario_.cluster.pools[i];
      if (!seats_users(scenario_, i) || (pool.min == pool.max && pool.warm)) continue;
      overlay_.set({"cluster", "pools", pool.name, "min"}, pool.max);
      overlay_.set({"cluster", "pools", pool.name, "warm"}, "true");
      overlay_.remove({"cluster", "pools", pool.name, "initial"});
      overlay_.remove({"cluster", "pools", pool.name, "schedule"});
    }
    return "every node started beforehand, with the image";
  }

  std::string more_replicas(const std::string& name) {
    const auto& services = scenario_.platform.services.services;
    const auto service = std::ranges::find(services, name, &models::ServiceConfig::name);
    if (service == services.end() || service->on_control_plane) return "";
    const double replicas = std::min(std::ceil(service->replicas * factor_), 1000.0);
    if (replicas > service->replicas)
      overlay_.set({"platform", "services", name, "replicas"}, static_cast<int>(replicas));
    for (size_t i = 0; service->pod && i < scenario_.cluster.pools.size(); ++i) {
      const models::PoolConfig& pool = scenario_.cluster.pools[i];
      const auto each = static_cast<double>(seats_in(pool.room(), service->pod->requests).count);
      if (service->pod->allowed_pools[i] && each > 0) set_max(pool, replicas / each);
    }
    return "more " + name + " replicas";
  }

  const Study& study_;
  const models::Scenario& scenario_;
  double factor_;
  Overlay overlay_;
};

}  // namespace

std::optional<io::Node> scaled(const models::Parameter& parameter, double factor) {
  using Kind = models::Parameter::Kind;
  const io::Node& value = parameter.value;
  const bool quantity = parameter.kind == Kind::value || parameter.kind == Kind::distribution;
  if (!quantity || !parameter.unit || value.is_null() || value.text == "never" || value.text == "unlimited")
    return std::nullopt;
  const models::Unit unit = *parameter.unit;
  const bool whole = unit == models::Unit::count;
  const sim::Shape shape =
      value.is_scalar() ? sim::Shape::constant(parse_value(value.text, unit)) : parse_shape(value, unit);
  const double before = shape.mean();
  const double most = parameter.spec.most > 0 ? parameter.spec.most : unit == models::Unit::share ? 1 : INFINITY;
  const double after =
      std::clamp(whole ? std::min(std::ceil(before * factor), 1e6) : before * factor, parameter.spec.least, most);
  if (before == 0 || after == before) return std::nullopt;
  if (whole) return io::Node::scalar(std::to_string(std::lround(after)));
  return write_shape(shape.times(after / before), unit);
}

bool seats_users(const models::Scenario& scenario, size_t pool) {
  const auto seats = scenario.seats(pool);
  return seats && seats->count > 0;
}

Relief relieve(const Study& study, const Bottleneck& cause, double factor) { return Reliever(study, factor).of(cause); }

}  // namespace analysis
