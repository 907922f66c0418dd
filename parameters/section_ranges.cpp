// The limits of a value, and its range of plausible values.
#include <fmt/core.h>

#include "parameters/section_loader.hpp"

namespace models {
namespace {

// Well above any real use, and low enough that no sum overflows.
double natural_limit(Unit unit) {
  switch (unit) {
    case Unit::share:
      return 1;
    case Unit::seconds:
      return sim::days(366).value;
    case Unit::bytes:
    case Unit::bandwidth:
      return 0x1p47;
    case Unit::cores:
      return 1e6;
    default:
      return 1e8;
  }
}

bool has_range_keys(const io::Node& node) { return node.find("range") != nullptr || node.find("value") != nullptr; }

}  // namespace

const std::string& scalar(const io::Node& node) {
  if (!node.is_scalar()) throw ValueError(fmt::format("needs one value, not a {}", node.is_map() ? "map" : "list"));
  return node.text;
}

double most_of(const Spec& spec, Unit unit) { return spec.rules.most > 0 ? spec.rules.most : natural_limit(unit); }

void check_range(double value, const std::string& text, Unit unit, const Spec& spec) {
  const double most = most_of(spec, unit);
  if (spec.rules.positive && value <= 0) throw ValueError(fmt::format("{} must be more than zero", text));
  if (value < spec.rules.least)
    throw ValueError(fmt::format("{} is below the least allowed, {}", text, write_value(spec.rules.least, unit)));
  if (value > most) {
    const std::string hint = unit == Unit::share && value <= 100 ? fmt::format("; did you mean {}%?", value) : "";
    throw ValueError(fmt::format("{} is above the most allowed, {}{}", text, write_value(most, unit), hint));
  }
}

// Leaves the bare value in the row, and returns it as the resolved scenario has it: with its range, if it has one.
io::Node Section::take_range(Parameter& row, const Section& at) const {
  const Unit unit = *row.unit;
  const Doubt& doubt = row.spec.rules.doubt;
  const io::Node given = row.value;
  const io::Node& ends = given["range"];
  const bool shipped = at.sources_.empty() || loader_.layers[at.sources_.back().layer]->origin == Origin::assumed;
  const bool doubted = shipped && doubt.basis != nullptr && row.provenance.draws.empty();
  if (!has_range_keys(given) && !doubted) return row.value;
  if (has_range_keys(given)) {
    for (const io::Node& part : given.children) index_of(part.key, {"value", "range", "basis"});
    row.value = given["value"];
    if (ends.is_null() && row.value.is_null()) throw ValueError("needs a range, as in {range: [1m, 5m]}");
    if (ends.is_null()) return row.value;
    if (unit == Unit::count) throw ValueError("a count cannot have a range; try several with `spawncast sweep`");
    if (!ends.is_list() || ends.children.size() != 2) throw ValueError("range needs its two ends, as in [1m, 5m]");
  }
  const auto mean_of = [&](const io::Node& value) {
    return value.is_scalar() ? parse_value(value.text, unit) : parse_shape(value, unit).mean();
  };
  io::Node whole = io::Node::map();
  io::Node written = ends;
  if (ends.is_null()) {
    if (mean_of(given) == 0) return row.value;
    written = io::Node::list();
    for (const double factor : {doubt.least, doubt.most})
      written.children.push_back(
          io::Node::scalar(write_value(std::min(mean_of(given) * factor, most_of(row.spec, unit)), unit)));
  }
  const double low = parse_value(scalar(written.children[0]), unit);
  const double high = parse_value(scalar(written.children[1]), unit);
  if (low <= 0 || high < low) throw ValueError("range needs a low end above zero, and then a high end");
  check_range(low, written.children[0].text, unit, row.spec);
  check_range(high, written.children[1].text, unit, row.spec);
  if (row.value.is_null()) {  // a range alone keeps the value that it would have had, if that lies within it
    if (row.spec.fallback != nullptr) row.value = io::parse_yaml(row.spec.fallback, row.key);
    for (const Source& source : at.sources_) {
      const io::Node& earlier = has_range_keys(*source.node) ? (*source.node)["value"] : *source.node;
      if (!earlier.is_null()) row.value = earlier;
    }
    const bool sized =
        !row.value.is_null() && row.value.text != "never" && row.value.text != "unlimited" && mean_of(row.value) > 0;
    const double middle = std::sqrt(low * high);
    if (!sized) row.value = io::Node::scalar(write_value(middle, unit));
    if (mean_of(row.value) < low || mean_of(row.value) > high)
      row.value = row.value.is_scalar()
                      ? io::Node::scalar(write_value(middle, unit))
                      : write_shape(parse_shape(row.value, unit).times(middle / mean_of(row.value)), unit);
  }
  if (row.kind == Parameter::Kind::value) scalar(row.value);
  const double best = mean_of(row.value);
  constexpr double rounding = 1.0001;
  if (best * rounding < low || best > high * rounding)
    throw ValueError(
        fmt::format("{} lies outside its range; widen the range or change the value", write_value(best, unit)));
  row.range = Range{low, best, high, ends.is_null() ? doubt.basis : given["basis"].text};
  whole.set("value", row.value);
  whole.set("range", written);
  if (!row.range->basis.empty()) whole.set("basis", io::Node::scalar(row.range->basis));
  return whole;
}

}  // namespace models
