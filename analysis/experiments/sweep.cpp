#include "analysis/experiments/sweep.hpp"

#include <deque>
#include <numeric>

#include <fmt/format.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/run/runner.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

using models::Unit;
constexpr std::string_view head_count_key = "users";

// At the commas that are outside brackets and quotes.
models::Names split_values(std::string_view text) {
  models::Names values(1);
  int depth = 0;
  char quote = 0;
  for (const char c : text) {
    if (c == '"' || c == '\'') quote = quote == 0 ? c : quote == c ? '\0' : quote;
    if (quote == 0) depth += static_cast<int>(c == '{' || c == '[') - static_cast<int>(c == '}' || c == ']');
    if (c == ',' && depth == 0 && quote == 0) {
      values.emplace_back();
    } else {
      values.back() += c;
    }
  }
  for (std::string& value : values) value = std::string(io::trim(value));
  return values;
}

std::optional<Unit> unit_of_key(const std::string& key, const Study& study) {
  if (key == head_count_key) return Unit::count;
  const models::Parameter* row = study.parameters.find(key);
  return row != nullptr ? row->unit : std::nullopt;
}

void add_range(const std::string& text, Unit unit, models::Names& values) {
  const size_t dots = text.find("..");
  const size_t colon = text.find(':', dots);
  if (colon == std::string::npos && unit != Unit::count)
    throw models::ValueError(fmt::format("{} needs a step, as in FROM..TO:STEP", text));
  const double from = parse_value(text.substr(0, dots), unit);
  const double to = parse_value(text.substr(dots + 2, colon - dots - 2), unit);
  const double step = colon == std::string::npos ? 1 : parse_value(text.substr(colon + 1), unit);
  if (step <= 0 || to < from) throw models::ValueError(fmt::format("{} must rise, by a step above zero", text));
  const double steps = std::floor((to - from) / step + 1e-9);
  if (steps >= most_sweep_points)
    throw models::ValueError(
        fmt::format("{} is more than the limit of {} points; take a larger step", text, most_sweep_points));
  for (int i = 0; i <= steps; ++i) {
    const double value = from + i * step;
    values.push_back(unit == Unit::count ? fmt::format("{:.0f}", value) : write_value(value, unit));
  }
}

models::Names values_at(const std::vector<Axis>& axes, size_t point) {
  models::Names values(axes.size());
  for (size_t i = axes.size(); i-- > 0; point /= axes[i].values.size())
    values[i] = axes[i].values[point % axes[i].values.size()];
  return values;
}

Study study_at(const Study& study, const std::vector<Axis>& axes, size_t point) {
  const models::Names values = values_at(axes, point);
  models::Names all;
  models::Names assignments;
  int users = 0;
  for (size_t i = 0; i < axes.size(); ++i) {
    all.push_back(axes[i].key + '=' + values[i]);
    if (axes[i].key == head_count_key) {
      users = parse_head_count(values[i], "--vary users");
    } else {
      assignments.push_back(all.back());
    }
  }
  try {
    const Study varied = study.with(assignments);
    return users == 0 ? varied : varied.overlaid(head_count(varied.scenario, users));
  } catch (const io::InputError& error) {
    throw io::InputError(fmt::format("--vary at {}:\n{}", fmt::join(all, ", "), error.what()));
  }
}

Sample sample_of(const Trial& trial, const std::string& metric) {
  Sample sample;
  if (std::ranges::count(trial.study.metrics, metric, &Metric::name) == 0) return sample;
  const size_t index = trial.study.metric_index(metric);
  for (const Replication& run : trial.runs) sample.push_back(run.values[index]);
  return sample;
}

SweepPoint point_of(size_t index, const Trial& trial, const models::Names& shown, Runner& runner) {
  SweepRow row{.metrics = estimate(trial.study, trial.runs), .objectives = judge(trial.study, trial.runs)};
  row.load = load_of(trial.study.scenario, row.metrics);
  row.harms = find_harms(trial.study, trial.runs);
  row.bottleneck = find_bottleneck(runner.experiment_on(trial), row.harms);
  row.extrapolations = find_extrapolations(trial.study, row.metrics);
  SweepPoint point{index, std::move(row)};
  for (const std::string& name : shown) point.samples.push_back(sample_of(trial, name));
  return point;
}

}  // namespace

Axis Axis::parse(const std::string& text, const Study& study) {
  const size_t equals = text.find('=');
  Axis axis{std::string(io::trim(text.substr(0, equals)))};
  const models::Names items = split_values(equals == std::string::npos ? "" : text.substr(equals + 1));
  if (axis.key.empty() || std::ranges::any_of(items, &std::string::empty))
    throw io::InputError(fmt::format("--vary {}: write KEY=A,B,C or KEY=FROM..TO:STEP", text));
  const auto unit = unit_of_key(axis.key, study);
  try {
    for (const std::string& item : items) {
      if (unit && item.find("..") != std::string::npos) {
        add_range(item, *unit, axis.values);
      } else {
        axis.values.push_back(item);
      }
    }
  } catch (const models::ValueError& error) {
    throw io::InputError(fmt::format("--vary {}: {}", axis.key, error.what()));
  }
  return axis;
}

size_t count_points(const std::vector<Axis>& axes) {
  double points = 1;
  for (const Axis& axis : axes) {
    points *= static_cast<double>(axis.values.size());
    if (std::ranges::count(axes, axis.key, &Axis::key) > 1)
      throw io::InputError(fmt::format("--vary {}: is given twice; list all its values in one --vary", axis.key));
  }
  if (points > most_sweep_points) {
    throw io::InputError(
        fmt::format("--vary: {:.0f} points are above the limit of {}; vary fewer values", points, most_sweep_points));
  }
  return static_cast<size_t>(points);
}

Sweep::Sweep(Study study, const std::vector<Axis>& axes, const RunOptions& options,
             const std::vector<std::string>& shown)
    : study_(std::move(study)), options_(options), outline_{study_.name, options.seed, options.replications, axes} {
  const size_t points = count_points(axes);
  models::Names known;
  bool control_plane = false;
  for (size_t point = 0; point < points; ++point) {
    const Study varied = study_at(study_, axes, point);
    control_plane |= varied.scenario.cluster.control_plane.count > 0;
    heads_.push_back(std::max(heads_of(varied.scenario), 1));
    for (const Metric& metric : varied.metrics) {
      if (std::ranges::count(known, metric.name) == 0) known.push_back(metric.name);
    }
    for (const std::string& warning : warnings_of(varied)) {
      if (std::ranges::count(outline_.warnings, warning) == 0) outline_.warnings.push_back(warning);
    }
  }
  if (!control_plane && shown.empty()) std::erase(known, "control_plane.idle_cores.min");
  outline_.shown = metrics_to_show(shown, known, study_.objectives);
}

// In order of head count, or else a last axis of `users` could give one hand all the large points.
std::vector<size_t> Sweep::dealt(size_t hand, size_t hands) const {
  std::vector<size_t> deck(size());
  std::iota(deck.begin(), deck.end(), 0);
  std::ranges::stable_sort(deck, std::greater(), [&](size_t point) { return heads_[point]; });
  std::vector<size_t> points;
  for (size_t card = hand; card < deck.size(); card += hands) points.push_back(deck[card]);
  return points;
}

void Sweep::run(const std::vector<size_t>& indices, const std::function<void(SweepPoint)>& finished) const {
  Runner runner(options_);
  for (const size_t point : indices) runner.expect(options_.replications, heads_[point]);
  // A few points at a time keep every core busy and the memory small.
  const size_t batch = 1 + 16 * options_.jobs / options_.replications;
  for (size_t from = 0; from < indices.size(); from += batch) {
    std::deque<Trial> trials;
    std::vector<Runner::Request> requests;
    for (size_t i = from; i < std::min(from + batch, indices.size()); ++i) {
      trials.push_back({study_at(study_, outline_.axes, indices[i]), options_.seed, {}, 0, true});
      requests.push_back({&trials.back(), options_.replications});
    }
    runner.extend(requests);
    for (size_t i = 0; i < trials.size(); ++i) finished(point_of(indices[from + i], trials[i], outline_.shown, runner));
  }
}

SweepResult assemble(SweepResult outline, std::vector<SweepPoint> points) {
  std::ranges::sort(points, {}, &SweepPoint::index);
  models::Names others;
  std::map<int, const SweepPoint*> first_with;  // by head count
  for (SweepPoint& point : points) {
    const SweepPoint& first = *first_with.emplace(point.row.load.users, &point).first->second;
    const bool comparable = point.build == points.front().build;
    if (!comparable) others.push_back(std::to_string(point.index + 1));
    SweepRow& row = outline.rows.emplace_back(std::move(point.row));
    row.values = values_at(outline.axes, point.index);
    for (size_t i = 0; i < outline.shown.size(); ++i) {
      const std::string& name = outline.shown[i];
      row.differences.push_back(difference({name, row.metrics.or_unknown(name).unit}, first.samples[i],
                                           comparable && first.build == point.build ? point.samples[i] : Sample(),
                                           true));
    }
  }
  if (!others.empty()) {
    outline.warnings.push_back(
        fmt::format("Another build of spawncast simulated row {} than row 1, so they are not compared with it. To have "
                    "every row from "
                    "one build, run the sweep into a new folder.",
                    fmt::join(others, ", ")));
  }
  return outline;
}

}  // namespace analysis
