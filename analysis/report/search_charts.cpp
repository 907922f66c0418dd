#include <fmt/format.h>

#include "analysis/report/sections.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

using Style = Chart::Style;
using models::Unit;

// Plain numbers are placed to scale, and any other values evenly, under their names.
class SweptAxis {
 public:
  explicit SweptAxis(const Axis& axis)
      : axis_(axis),
        numeric_(std::ranges::all_of(axis.values, [](const auto& v) { return io::to_number(v).has_value(); })) {}

  double place_of(const std::string& value) const {
    const size_t index = models::index_of(value, axis_.values);
    return numeric_ ? *io::to_number(value) : static_cast<double>(index);
  }

  Chart::Axis drawn() const {
    constexpr size_t most_ticks = 12;
    Chart::Axis drawn{axis_.key};
    std::vector<double> places;
    for (const std::string& value : axis_.values) {
      if (places.size() % ((axis_.values.size() + most_ticks - 1) / most_ticks) == 0)
        drawn.ticks.push_back({place_of(value), value});
      places.push_back(place_of(value));
    }
    std::ranges::sort(drawn.ticks, {}, &Chart::Mark::at);
    const auto [least, most] = std::ranges::minmax(places);
    const double margin = most > least ? 0.04 * (most - least) : 1;
    drawn.min = least - margin;
    drawn.max = most + margin;
    return drawn;
  }

 private:
  const Axis& axis_;
  bool numeric_;
};

std::string settings_of(const SweepResult& result, const SweepRow& row, size_t except) {
  std::vector<std::string> parts;
  for (size_t i = 0; i < result.axes.size(); ++i) {
    if (i != except) parts.push_back(result.axes[i].key + " = " + row.values.at(i));
  }
  return parts.empty() ? "mean" : fmt::to_string(fmt::join(parts, ", "));
}

const char* label_of(Unit unit) {
  return unit == Unit::seconds   ? "seconds"
         : unit == Unit::cores   ? "cores"
         : unit == Unit::dollars ? "US dollars"
         : unit == Unit::count   ? "count"
                                 : "value";
}

Chart sweep_chart(const SweepResult& result, size_t along, const std::string& metric) {
  constexpr size_t most_lines = 8;  // one for each colour
  const SweptAxis axis(result.axes[along]);
  Chart chart{.title = metric, .x = axis.drawn(), .caption = "Dots are means, and strokes hold 90% of runs."};
  std::vector<std::string> lines;
  for (const SweepRow& row : result.rows) {
    const std::string name = settings_of(result, row, along);
    const auto line = static_cast<size_t>(std::ranges::find(lines, name) - lines.begin());
    if (line == lines.size()) lines.push_back(name);
    if (line >= most_lines) continue;
    if (2 * line == chart.series.size()) {
      chart.series.push_back({name, Style::points, {}, Chart::nth_colour(line)});
      chart.series.push_back({"", Style::spans, {}, Chart::nth_colour(line)});
    }
    const double x = axis.place_of(row.values.at(along));
    const Interval value = row.metrics.or_unknown(metric).interval.value_or(Interval{NAN, NAN, NAN});
    if (row.metrics.or_unknown(metric).interval) chart.y.label = label_of(row.metrics.or_unknown(metric).unit);
    chart.series[2 * line].points.push_back({x, value.value});
    chart.series[2 * line + 1].points.insert(chart.series[2 * line + 1].points.end(),
                                             {{x, value.low}, {x, value.high}});
  }
  for (Chart::Series& series : chart.series) std::ranges::stable_sort(series.points, {}, &Chart::Point::x);
  if (lines.size() > most_lines)
    chart.caption += fmt::format(" Only the first {} of {} lines are drawn.", most_lines, lines.size());

  const bool moves_objectives =
      std::ranges::any_of(result.axes, [](const Axis& a) { return a.key.starts_with("objectives"); });
  for (const Verdict& verdict : result.rows.front().objectives) {
    const Objective& objective = verdict.objective;
    if (moves_objectives || objective.metric != metric) continue;
    chart.series.push_back({"objective: " + objective.text(),
                            Style::dashed,
                            {{*chart.x.min, objective.limit}, {*chart.x.max, objective.limit}},
                            Chart::Colour::red});
  }
  return chart;
}

// Over all who came, so that a line stops short of 100% by the share that never got in.
Chart::Series share_in_by(const char* name, const Result& result) {
  const Histogram& histogram = result.histogram;
  const double succeeded = result.metrics.value("users.succeeded");
  Chart::Series series{name, Style::line, {{histogram.start, 0}}};
  for (const double share : histogram.shares) {
    const Chart::Point last = series.points.back();
    series.points.push_back({last.x + histogram.width,
                             last.y + 100 * share * succeeded / (succeeded + result.metrics.value("users.failed"))});
  }
  return series;
}

}  // namespace

std::vector<Chart> sweep_charts(const SweepResult& result) {
  const auto longest = std::ranges::max_element(result.axes, {}, [](const Axis& axis) { return axis.values.size(); });
  std::vector<Chart> charts;
  if (result.rows.size() < 2 || longest == result.axes.end() || longest->values.empty()) return charts;
  for (const std::string& metric : result.shown) {
    const auto differs = [&](const SweepRow& row) {
      return row.metrics.or_unknown(metric).text() != result.rows.front().metrics.or_unknown(metric).text();
    };
    if (std::ranges::any_of(result.rows, differs))
      charts.push_back(sweep_chart(result, longest - result.axes.begin(), metric));
  }
  return charts;
}

std::vector<Chart> compare_charts(const CompareResult& result) {
  std::vector<Chart> charts;
  if (!result.a.histogram.shares.empty() || !result.b.histogram.shares.empty()) {
    charts.push_back({.title = "How many are in, by the time since their first click",
                      .x = {"seconds", {}, 0},
                      .y = {"% of all who came", {}, 0, 100},
                      .series = {share_in_by("A", result.a), share_in_by("B", result.b)},
                      .caption = "All replications. A line that ends below 100% leaves out those who never got in."});
  }
  const auto both = [&](const char* title, const char* unit, const char* series, Reading reading) {
    if (auto chart = timelines_chart(result.a, result.b, series, reading)) {
      chart->title = title;
      chart->y.label = unit;
      charts.push_back(std::move(*chart));
    }
  };
  both("Users still waiting", "users", "users.waiting", Reading::count);
  both("Worker nodes that are ready", "nodes", "nodes.ready", Reading::count);
  both("Idle cores of the hottest control-plane node", "idle cores", "control_plane.nodes.1.idle_cores", Reading::rate);
  return charts;
}

}  // namespace analysis
