#include "analysis/report/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace analysis {
namespace {

using ChartJson = nlohmann::json;
using Style = Chart::Style;

// After Okabe and Ito's palette for colour-blind readers, in the order of Chart::Colour.
constexpr std::array palette{"#0072b2", "#e69f00", "#009e73", "#7b5ea7", "#56b4e9",
                             "#d9c932", "#cc79a7", "#8c6239", "#6b7280", "#c62828"};

// Six digits are finer than a pixel, and keep the page small.
ChartJson number(double value) {
  return std::isfinite(value) ? ChartJson::parse(fmt::format("{:.6g}", value)) : ChartJson();
}

ChartJson points_of(const Chart::Series& series) {
  ChartJson points = ChartJson::array();
  for (const Chart::Point& point : series.points) {
    if (series.style == Style::bars) {
      points.push_back({{"x", number(point.x)}, {"y", number(point.y)}});
      continue;
    }
    points.push_back(ChartJson::array({number(point.x), number(point.y)}));
    if (series.style == Style::spans && points.size() % 3 == 2) points.push_back(ChartJson::array({nullptr, nullptr}));
  }
  return points;
}

// Level spans fill their rows, however many there are. Upright ones are thin.
double span_width(const Chart& chart) {
  std::set<double> rows;
  for (const Chart::Series& series : chart.series) {
    for (size_t i = 1; series.style == Style::spans && i < series.points.size(); i += 2) {
      if (series.points[i].y == series.points[i - 1].y) rows.insert(series.points[i].y);
    }
  }
  return rows.empty() ? 2 : std::clamp((chart.tall ? 300.0 : 140.0) / static_cast<double>(rows.size()), 1.0, 12.0);
}

ChartJson dataset_of(const Chart& chart, size_t index) {
  const Chart::Series& series = chart.series[index];
  const char* colour = palette[static_cast<size_t>(series.colour.value_or(Chart::nth_colour(index)))];
  ChartJson dataset{{"type", "line"},        {"label", series.name},      {"data", points_of(series)},
                    {"borderColor", colour}, {"backgroundColor", colour}, {"borderWidth", 1.75},
                    {"pointRadius", 0},      {"pointHitRadius", 4},       {"borderJoinStyle", "round"},
                    {"pointStyle", "line"}};
  switch (series.style) {
    case Style::line:
      break;
    case Style::steps:
      dataset["stepped"] = "after";
      break;
    case Style::dashed:
      dataset.update({{"borderDash", {6, 4}}, {"backgroundColor", "transparent"}, {"borderWidth", 1.5}});
      break;
    case Style::points:
      dataset.update({{"pointRadius", 3.5}, {"pointStyle", "circle"}});
      break;
    case Style::bars:
      dataset.update({{"type", "bar"},
                      {"borderWidth", 0},
                      {"categoryPercentage", 0.92},
                      {"barPercentage", 1},
                      {"pointStyle", "rect"}});
      break;
    case Style::spans:
      dataset.update({{"borderWidth", span_width(chart)}, {"pointStyle", "rect"}});
      break;
  }
  return dataset;
}

ChartJson marks_of(const std::vector<Chart::Mark>& marks) {
  ChartJson list = ChartJson::array();
  for (const Chart::Mark& mark : marks) list.push_back({{"value", number(mark.at)}, {"label", mark.label}});
  return list;
}

ChartJson scale_of(const Chart::Axis& axis) {
  ChartJson scale{{"type", "linear"},
                  {"offset", false},
                  {"ticks", {{"includeBounds", false}}},
                  {"title", {{"display", !axis.label.empty()}, {"text", axis.label}}},
                  {"grid", {{"color", "#e8eaed"}, {"offset", false}}}};
  if (axis.whole) scale["ticks"]["precision"] = 0;
  if (axis.min) scale["min"] = *axis.min;
  if (axis.max) scale["max"] = *axis.max;
  return scale;
}

}  // namespace

std::string chart_js_configuration(const Chart& chart) {
  ChartJson datasets = ChartJson::array();
  for (size_t i = 0; i < chart.series.size(); ++i) datasets.push_back(dataset_of(chart, i));
  ChartJson y = scale_of(chart.y);
  y["beginAtZero"] = !chart.y.min;
  if (!chart.y.max) y["grace"] = chart.marks.empty() ? "4%" : "30%";  // room for the labels of marks
  const auto named = std::ranges::count_if(chart.series, [](const auto& series) { return !series.name.empty(); });
  const ChartJson plugins{
      {"legend",
       {{"display", named > 1},
        {"align", "start"},
        {"labels", {{"usePointStyle", true}, {"pointStyleWidth", 20}, {"boxHeight", 6}}}}},
      {"marks", {{"rules", marks_of(chart.marks)}, {"x", marks_of(chart.x.ticks)}, {"y", marks_of(chart.y.ticks)}}}};
  // Drawn once, at a fixed size and twice the resolution, so that it prints as it shows.
  const ChartJson options{{"responsive", false},   {"animation", false},
                          {"devicePixelRatio", 2}, {"locale", "en-US"},
                          {"plugins", plugins},    {"scales", {{"x", scale_of(chart.x)}, {"y", y}}}};
  return ChartJson{{"type", "line"}, {"data", {{"datasets", datasets}}}, {"options", options}}.dump(
      -1, ' ', false, ChartJson::error_handler_t::replace);
}

}  // namespace analysis
