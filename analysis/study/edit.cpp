#include "analysis/study/edit.hpp"

namespace analysis {

using models::Path;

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
  const double most = parameter.spec.rules.most > 0 ? parameter.spec.rules.most
                      : unit == models::Unit::share ? 1
                                                    : INFINITY;
  const double after =
      std::clamp(whole ? std::min(std::ceil(before * factor), 1e6) : before * factor, parameter.spec.rules.least, most);
  if (before == 0 || after == before) return std::nullopt;
  if (whole) return io::Node::scalar(std::to_string(std::lround(after)));
  return write_shape(shape.times(after / before), unit);
}

void ScenarioEdit::remove(const Path& path) {
  if (!study.parameters.value_at(path).is_null()) overlay.remove(path);
}

void ScenarioEdit::scale(const Path& section, std::initializer_list<const char*> keys, double factor) {
  for (const char* key : keys) {
    if (auto value = scaled(study.parameters.at(section / key), factor)) set(section / key, *value);
  }
}

void ScenarioEdit::set_range(size_t pool, int min, int max) {
  set(pool_key(pool, "min"), min);
  set(pool_key(pool, "max"), max);
  remove(pool_key(pool, "initial"));
  remove(pool_key(pool, "schedule"));
}

void ScenarioEdit::raise_max(size_t pool, double nodes) {
  const auto max = static_cast<int>(std::min<double>(std::ceil(nodes), most_nodes));
  if (max <= pools()[pool].max) return;
  if (pools()[pool].min == pools()[pool].max && pools()[pool].schedule.empty()) return fix_pool(pool, max);
  set(pool_key(pool, "max"), max);
}

void ScenarioEdit::remove_nodes(size_t pool, const std::function<int(int)>& lost) {
  const auto reduce = [&](io::Node& count) {
    const auto nodes = static_cast<int>(parse_value(count.text, models::Unit::count));
    count.text = std::to_string(std::max(nodes - lost(nodes), 0));
  };
  const auto lower = [&](const Path& path) {  // a count, or a schedule of counts
    io::Node value = study.parameters.at(path).value;
    if (value.is_scalar()) reduce(value);
    std::ranges::for_each(value.children, reduce);
    if (!value.is_null()) set(path, std::move(value));
  };
  for (const char* key : {"min", "max", "initial", "schedule"}) lower(pool_key(pool, key));
  for (const models::PlaceholderConfig& placeholder : study.scenario.autoscaling.placeholders) {
    if (!placeholder.spec.allowed_pools[pool] || seats_in(pools()[pool].room(), placeholder.spec.requests).count != 1)
      continue;
    for (const char* key : {"count", "schedule"}) lower({"autoscaling", "placeholders", placeholder.name, key});
  }
}

std::vector<Path> ScenarioEdit::overrides_at(const Path& machine) const {
  std::vector<Path> keys{machine / "cpu",
                         machine / "memory",
                         machine / "gpus",
                         machine / "price",
                         machine / "allocatable" / "cpu",
                         machine / "allocatable" / "memory",
                         machine / "spot_price",
                         machine / "committed_price"};
  std::erase_if(keys, [&](const Path& key) { return study.parameters.value_at(key).is_null(); });
  return keys;
}

void ScenarioEdit::set_machine(const Path& path, const models::Machine& from, const models::Machine& to) {
  if (to.type == from.type && to.cpu.value == from.cpu.value && to.memory.value == from.memory.value) return;
  if (!to.type.empty()) set(path / "type", to.type);
  for (const Path& key : overrides_at(path)) overlay.remove(key);
  if (to.gpus > 0 && to.family.starts_with("n1-")) set(path / "gpus", to.gpus);
  if (!to.type.empty()) return;
  remove(path / "type");
  set(path / "cpu", write_value(to.cpu.value, models::Unit::cores));
  set(path / "memory", write_value(to.memory.value, models::Unit::bytes));
}

void ScenarioEdit::set_machine(size_t pool, const models::Machine& to) {
  set_machine({"cluster", "pools", pools()[pool].name}, pools()[pool].machine, to);
}

void ScenarioEdit::set_control_plane(const models::Machine& to) {
  set_machine({"cluster", "control_plane"}, study.scenario.cluster.control_plane.machine, to);
}

void ScenarioEdit::set_infra(const models::Machine& to) {
  set_machine({"cluster", "infra"}, study.scenario.cluster.infra, to);
}

void ScenarioEdit::scale_replicas(const models::ReplicaConfig& set, double factor) {
  const auto times = [&](int count) {
    return std::max(count, static_cast<int>(std::min(std::ceil(count * factor), 1000.0)));
  };
  if (times(set.most()) == set.most()) return;
  overlay.set(set.path / "replicas", times(set.replicas));
  if (set.autoscaler) {
    overlay.set(set.path / "autoscaler" / "min", times(set.autoscaler->spec.min));
    overlay.set(set.path / "autoscaler" / "max", times(set.most()));
  }
  for (size_t pool = 0; !set.is_outside() && pool < pools().size(); ++pool) {
    const auto each = static_cast<double>(seats_in(pools()[pool].room(), set.pod.requests).count);
    if (set.pod.allowed_pools[pool] && each > 0) raise_max(pool, times(set.most()) / each);
  }
}

}  // namespace analysis
