#include <fmt/format.h>

#include "analysis/report/sections.hpp"

namespace analysis {
namespace {

using Colour = Chart::Colour;
using Style = Chart::Style;

constexpr double day = 86400;
constexpr size_t most_points = 700;  // about one a pixel

double length_of(const Result& result) { return result.timeline.times.empty() ? 0 : result.timeline.times.back(); }

// Waits are shown in seconds until they reach many minutes.
struct WaitScale {
  explicit WaitScale(double longest) : seconds(longest > 1000 ? 60 : 1), name(longest > 1000 ? "minutes" : "seconds") {}
  double seconds;
  const char* name;
};

// The run's clock: minutes or hours from its start, or the days of the week if it is long.
class Clock {
 public:
  explicit Clock(const Result& result) : Clock(result, length_of(result)) {}
  Clock(const Result& result, double length)
      : timeline_(result.timeline), start_(result.week_time), length_(length), unit_(length_ > 3 * 3600 ? 3600 : 60) {}

  Chart::Axis axis() const {
    Chart::Axis axis{unit_ == 60 ? "minutes into the run" : "hours into the run", {}, 0, length_ / unit_};
    if (!shows_days()) return axis;
    axis.label = "day, from midnight";
    const int stride = static_cast<int>(std::min(std::ceil(length_ / day / 15), 1e6));
    for (int tick = 0; tick <= 15; ++tick) {
      const double time = (std::ceil(start_ / day) + tick * stride) * day - start_;
      if (time <= length_) axis.ticks.push_back({time / unit_, name_of(time).substr(0, 3)});
    }
    return axis;
  }

  std::string name_of(double time) const {
    if (!shows_days()) return fmt::format("{:.1f} {}", time / unit_, unit_ == 60 ? "min" : "h");
    return models::Moment::clock_text({start_ + time});
  }

  // Each point is the highest since the one before.
  Chart::Series counts(std::string label, const std::string& name) const {
    Chart::Series series{std::move(label), Style::steps,
                         reduced(name, 1, [](auto part) { return std::ranges::max(part); })};
    if (!series.points.empty()) series.points.insert(series.points.begin(), {0, series.points.front().y});
    return series;
  }

  // Each point is a mean over at least 30 s, like the figures in the tables.
  Chart::Series rates(std::string label, const std::string& name) const {
    return {std::move(label), Style::line, reduced(name, rows_in_30_s(), mean_of)};
  }
  std::string rates_caption() const {
    const double span = step() * static_cast<double>(stride(rows_in_30_s()));
    return fmt::format("Each point is a mean over {}{}.", models::show_time(span),
                       span > 60 ? ", which flattens the peaks that the table gives" : "");
  }

  Chart::Series level(std::string label, double value, Colour colour) const {
    return {std::move(label), Style::dashed, {{0, value}, {length_ / unit_, value}}, colour};
  }

 private:
  bool shows_days() const { return length_ >= 2 * day; }
  double step() const { return timeline_.times.empty() ? 0 : timeline_.times.front(); }
  size_t rows_in_30_s() const { return static_cast<size_t>(std::ceil(30 / std::max(step(), 1.0))); }
  size_t stride(size_t least) const {
    return std::max(least, (timeline_.times.size() + most_points - 1) / most_points);
  }

  std::vector<Chart::Point> reduced(const std::string& name, size_t least,
                                    double (*reduce)(std::span<const double>)) const {
    const std::span values(timeline_[name]);
    std::vector<Chart::Point> points;
    for (size_t first = 0; first < values.size(); first += stride(least)) {
      const size_t count = std::min(stride(least), values.size() - first);
      points.push_back({timeline_.times[first + count - 1] / unit_, reduce(values.subspan(first, count))});
    }
    return points;
  }

  const Timeline& timeline_;
  double start_;
  double length_;
  double unit_;
};

}  // namespace

Chart histogram_chart(const Result& result) {
  const Histogram& histogram = result.histogram;
  const double end = histogram.start + histogram.width * static_cast<double>(histogram.shares.size());
  const WaitScale scale(end);
  Chart chart{"Time from the first click to a usable notebook",
              {scale.name, {}, histogram.start / scale.seconds, end / scale.seconds},
              {"% of those who got in"},
              {{"users", Style::bars}}};
  for (size_t i = 0; i < histogram.shares.size(); ++i) {
    const double middle = histogram.start + histogram.width * (static_cast<double>(i) + 0.5);
    chart.series.front().points.push_back({middle / scale.seconds, 100 * histogram.shares[i]});
  }
  for (const Peak& peak : result.peaks) {
    chart.marks.push_back({peak.at / scale.seconds,
                           fmt::format("peak at {}: {:.0f}% of users", models::show_time(peak.at), 100 * peak.share)});
  }
  for (const Verdict& verdict : result.objectives) {
    const Objective& objective = verdict.objective;
    if (!objective.metric.starts_with("time_to_ready.") || objective.limit < histogram.start || objective.limit > end)
      continue;
    chart.marks.push_back({objective.limit / scale.seconds,
                           fmt::format("objective: {} {}", objective.metric.substr(14), objective.text())});
  }
  std::ranges::sort(chart.marks, {}, &Chart::Mark::at);
  chart.caption = fmt::format("All replications, in bins of {}. Users who never got in ({}) are not shown.",
                              models::show_time(histogram.width), result.metrics["users.failed"].text());
  return chart;
}

Chart steps_chart(const Result& result) {
  const std::vector<models::Visit> visits = evenly_spaced(result.visits, 100);
  double longest = 0;
  for (const models::Visit& visit : visits) longest = std::max(longest, (visit.ended - visit.arrived).value);
  const WaitScale scale(longest);
  const auto rows = static_cast<double>(visits.size());
  Chart chart{.title = "Each user's steps",
              .x = {fmt::format("{} since the user's first click", scale.name), {}, 0},
              .y = {"when the user came", {}, -1, rows},
              .tall = true};
  for (const std::string& step : result.steps)
    chart.series.push_back({step, Style::spans, {}, Chart::nth_colour(chart.series.size())});
  chart.series.push_back({"never got in", Style::spans, {}, Colour::red});

  const Clock clock(result);
  for (size_t i = 0; i < visits.size(); ++i) {
    const models::Visit& visit = visits[i];
    const double row = rows - 1 - static_cast<double>(i);
    double time = 0;
    const auto extend = [&](Chart::Series& series, double until) {
      if (until <= time) return;
      series.points.push_back({std::exchange(time, until) / scale.seconds, row});
      series.points.push_back({time / scale.seconds, row});
    };
    for (size_t step = 0; step < visit.steps.size(); ++step)
      extend(chart.series[step], time + visit.steps[step].total.value);
    if (visit.outcome != models::Failure::none) extend(chart.series.back(), (visit.ended - visit.arrived).value);
    if (i % (visits.size() / 11 + 1) == 0) chart.y.ticks.push_back({row, clock.name_of(visit.arrived.value)});
  }
  std::erase_if(chart.series, [](const Chart::Series& series) { return series.points.empty(); });
  chart.caption = fmt::format("A row for each of {} users, evenly spaced in order of arrival, the first at the top.",
                              visits.size());
  return chart;
}

Chart idle_cores_chart(const Result& result) {
  const Clock clock(result);
  Chart chart{"Idle cores of each control-plane node", clock.axis(), {"idle cores"}};
  for (int i = 1; i <= result.control_plane.max; ++i)
    chart.series.push_back(clock.rates(fmt::format("node {}", i), fmt::format("control_plane.nodes.{}.idle_cores", i)));
  chart.series.push_back(clock.level("all idle", result.control_plane.cpu, Colour::grey));
  chart.caption = "At zero, API requests queue. " + clock.rates_caption();
  return chart;
}

Chart service_chart(const Result& result, const ServiceFacts& service) {
  const Clock clock(result);
  Chart chart{fmt::format("CPU of one {} replica", service.name),
              clock.axis(),
              {"cores"},
              {clock.rates("used", fmt::format("services.{}.cores", service.name))}};
  if (service.cpu_request) chart.series.push_back(clock.level("request", *service.cpu_request, Colour::grey));
  if (service.cpu_limit) chart.series.push_back(clock.level("limit", *service.cpu_limit, Colour::red));
  if (service.capacity && service.capacity != service.cpu_limit)
    chart.series.push_back(clock.level("most that it can use", *service.capacity, Colour::orange));
  chart.caption = clock.rates_caption();
  return chart;
}

Chart timeline_chart(const Result& result, std::string title, std::string unit,
                     const std::vector<TimelineLine>& lines) {
  const Clock clock(result);
  Chart chart{std::move(title), clock.axis(), {std::move(unit)}};
  for (const TimelineLine& line : lines)
    chart.series.push_back(line.rate ? clock.rates(line.label, line.series) : clock.counts(line.label, line.series));
  return chart;
}

Chart users_chart(const Result& result) {
  const Clock clock(result);
  return {"Notebooks running",
          clock.axis(),
          {.label = "notebooks", .whole = true},
          {clock.counts("running", "users.running")}};
}

Chart queue_chart(const Result& result) {
  const Clock clock(result);
  return {"Waiting users and pending pods",
          clock.axis(),
          {.label = "count", .whole = true},
          {clock.counts("users not yet in", "users.waiting"),
           clock.counts("notebook pods with no node", "pods.unschedulable")}};
}

Chart nodes_chart(const Result& result) {
  constexpr size_t most_pools = 8;  // one for each colour
  std::vector<MachineFacts> pools = result.pools;
  std::ranges::stable_sort(pools, std::greater(), [&](const MachineFacts& pool) {
    return result.metrics.pool(pool.name).value("nodes.peak");
  });
  const Clock clock(result);
  Chart chart{"Worker nodes", clock.axis(), {.label = "nodes", .whole = true}};
  for (const MachineFacts& pool : std::span(pools).first(std::min(pools.size(), most_pools)))
    chart.series.push_back(clock.counts("pool " + pool.name, fmt::format("pools.{}.nodes", pool.name)));
  chart.series.push_back(clock.counts("ready, in all pools", "nodes.ready"));
  chart.series.back().style = Style::dashed;
  chart.series.back().colour = Colour::grey;
  chart.caption = "A pool's count includes nodes that are still booting, which are paid for.";
  if (pools.size() > most_pools) chart.caption += fmt::format(" Only the {} largest pools are shown.", most_pools);
  return chart;
}

std::optional<Chart> timelines_chart(const Result& a, const Result& b, const std::string& name, Reading reading) {
  if (a.timeline[name].size() < 2 || b.timeline[name].size() < 2) return std::nullopt;
  const double length = std::max(length_of(a), length_of(b));
  Chart chart{.x = Clock(a, length).axis(), .caption = "The first replication of each."};
  chart.y.whole = reading == Reading::count;
  for (const auto& [letter, side] : {std::pair{"A", &a}, {"B", &b}}) {
    const Clock clock(*side, length);
    chart.series.push_back(reading == Reading::count ? clock.counts(letter, name) : clock.rates(letter, name));
  }
  return chart;
}

}  // namespace analysis
