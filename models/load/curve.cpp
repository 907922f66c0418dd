#include "models/load/curve.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "io/csv.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "kubernetes/setting.hpp"

namespace models {
namespace {

Curve read_curve(const std::string& path) {
  const auto table = io::CsvTable::read(io::read_file(path), path, {"time_s", "value"});
  const size_t time = *table.column("time_s");
  const size_t value = *table.column("value");
  Curve curve;
  for (const auto& row : table.rows()) {
    const Curve::Point point{{table.number(row, time)}, table.number(row, value)};
    if (point.from.value < 0 || point.from > sim::days(366))
      table.fail(row, time, "must be seconds since the start of the run, not Unix time");
    if (point.value < 0 || point.value > 1e14) table.fail(row, value, "must be from 0 to 1e14");
    curve.points.push_back(point);
  }
  if (curve.empty()) throw io::InputError(path + ": has no rows; add one for each change of the value");
  return curve;
}

}  // namespace

void declare(Section& section, Curve& curve) {
  section.custom("curve", Parameter::Kind::table, {"The value from each time into the run, as in {0s: 100, 10m: 400}."},
                 [&](const io::Node& node) {
                   for (const io::Node& point : node.children) {
                     curve.points.push_back({{parse_value(point.key, Unit::seconds)}, kubernetes::quantity_of(point)});
                     if (curve.points.back().from.value < 0)
                       throw ValueError(fmt::format("{} is before the run starts; begin at 0s", point.key));
                   }
                   if (curve.empty()) throw ValueError("is empty; add a point such as 0s: 100");
                 });
  if (const auto read =
          section.file("trace", {"The same as a CSV file with the columns time_s and value."}, read_curve))
    curve = *read;
  if (section.has("curve") && section.has("trace")) section.reject("trace", "is given beside curve; remove one");
  std::ranges::stable_sort(curve.points, {}, [](const Curve::Point& point) { return point.from.value; });
}

std::optional<double> Curve::at(sim::Time time) const {
  const auto next =
      std::ranges::upper_bound(points, time.value, {}, [](const Point& point) { return point.from.value; });
  return next == points.begin() ? std::nullopt : std::optional(next[-1].value);
}

Curve Curve::scaled(const LoadFactor& factor) const {
  std::vector<sim::Time> dates = factor.changes();
  for (const Point& point : points) dates.push_back(point.from);
  std::ranges::sort(dates, {}, &sim::Time::value);
  Curve curve;
  for (const sim::Time date : dates) {
    if (const auto value = at(date)) curve.points.push_back({date, *value * factor.at(date)});
  }
  return curve;
}

double Curve::area(sim::Time until) const {
  double sum = 0;
  for (const auto& point : std::views::reverse(points)) {
    if (point.from >= until) continue;
    sum += point.value * (until - point.from).value;
    until = point.from;
  }
  return sum;
}

}  // namespace models
