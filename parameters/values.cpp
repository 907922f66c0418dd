#include "parameters/values.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include <fmt/format.h>

#include "io/error.hpp"
#include "io/text.hpp"

namespace models {
namespace {

struct Suffix {
  std::string_view spellings;
  double factor;
};

constexpr Suffix time_suffixes[] = {{"ns", 1e-9},
                                    {"us µs", 1e-6},
                                    {"ms", 1e-3},
                                    {"s sec secs second seconds", 1},
                                    {"m min mins minute minutes", 60},
                                    {"h hr hrs hour hours", 3600},
                                    {"d day days", 86400},
                                    {"w week weeks", 604800}};
// As in Kubernetes, G is 10^9 and Gi is 2^30.
constexpr Suffix byte_suffixes[] = {
    {"B bytes", 1},           {"k K kB KB kb", 1e3},     {"M MB mb", 1e6},          {"G GB gb g", 1e9},
    {"T TB tb", 1e12},        {"Ki KiB ki kib", 0x1p10}, {"Mi MiB mi mib", 0x1p20}, {"Gi GiB gi gib", 0x1p30},
    {"Ti TiB ti tib", 0x1p40}};
constexpr Suffix bit_suffixes[] = {{"Mbit/s Mbps", 1e6 / 8}, {"Gbit/s Gbps", 1e9 / 8}};
constexpr Suffix core_suffixes[] = {{"n", 1e-9}, {"u", 1e-6}, {"m", 1e-3}, {"core cores vCPU", 1}};

std::optional<double> factor_of(std::string_view suffix, std::span<const Suffix> table) {
  for (const Suffix& entry : table) {
    const auto spellings = io::split(entry.spellings, ' ');
    if (std::ranges::find(spellings, suffix) != spellings.end()) return entry.factor;
  }
  return std::nullopt;
}

std::optional<double> factor_of(std::string_view suffix, Unit unit) {
  switch (unit) {
    case Unit::seconds:
      return factor_of(suffix, time_suffixes);
    case Unit::bytes:
      return factor_of(suffix, byte_suffixes);
    case Unit::cores:
      return factor_of(suffix, core_suffixes);
    case Unit::bandwidth:
      if (const auto bits = factor_of(suffix, bit_suffixes)) return bits;
      return suffix.ends_with("/s") ? factor_of(suffix.substr(0, suffix.size() - 2), byte_suffixes) : std::nullopt;
    case Unit::share:
      return suffix == "%" ? std::optional(0.01) : std::nullopt;
    default:
      return std::nullopt;
  }
}

std::string_view example_of(Unit unit) {
  constexpr std::string_view examples[] = {"300",          "1.5",       "0.2 or 20%",          "30s, 5m or 1h30m",
                                           "4Gi or 2.5GB", "2 or 500m", "125MB/s or 10Gbit/s", "0.384"};
  return examples[static_cast<size_t>(unit)];
}

size_t number_length(std::string_view text) {
  size_t size = std::min(text.find_first_not_of("+-.0123456789"), text.size());
  const bool exponent = size + 1 < text.size() && (text[size] == 'e' || text[size] == 'E') &&
                        std::string_view("+-0123456789").find(text[size + 1]) != std::string_view::npos;
  return exponent ? std::min(text.find_first_not_of("0123456789", size + 2), text.size()) : size;
}

// A bare number is refused wherever a forgotten unit would be a silent factor of a thousand or more.
double without_unit(std::string_view text, double number, Unit unit) {
  const bool whole_bytes = unit == Unit::bytes && number >= 1e6;
  if (number != 0 && !whole_bytes && (unit == Unit::seconds || unit == Unit::bytes || unit == Unit::bandwidth)) {
    const char* guess = unit == Unit::seconds ? "s" : unit == Unit::bandwidth ? "MB/s" : number < 128 ? "Gi" : "Mi";
    throw ValueError(fmt::format("{0} has no unit; did you mean {0}{1}?", text, guess));
  }
  if (unit == Unit::count && number != std::floor(number))
    throw ValueError(fmt::format("{} is not a whole number", text));
  return number;
}

std::string digits(double value, int count) {
  const int magnitude = value == 0 ? 0 : static_cast<int>(std::floor(std::log10(std::abs(value))));
  std::string text = fmt::format("{:.{}f}", value, std::clamp(count - 1 - magnitude, 0, 12));
  if (text.find('.') != std::string::npos) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

double parse_part(const io::Node& node, Unit unit) {
  if (!node.is_scalar()) throw ValueError(fmt::format("{} needs a value such as {}", node.key, example_of(unit)));
  const double value = parse_value(node.text, unit);
  if (value < 0) throw ValueError(fmt::format("{} is negative", node.text));
  return value;
}

sim::Shape parse_quantiles(const io::Node& node, Unit unit) {
  std::vector<sim::Shape::Point> points;
  for (const io::Node& point : node.children) {
    if (node.is_map()) points.push_back({parse_value(point.key, Unit::share), parse_part(point, unit)});
  }
  const auto out_of_order = [](const auto& a, const auto& b) {
    return a.probability >= b.probability || a.value > b.value;
  };
  if (points.empty() || points.front().probability != 0 || points.back().probability != 1 ||
      std::ranges::adjacent_find(points, out_of_order) != points.end()) {
    throw ValueError("quantiles must rise from probability 0 to 1, as in {0: 1s, 0.5: 2s, 1: 9s}");
  }
  return sim::Shape::quantiles(std::move(points));
}

// 14:30, 14:30:00 or 2:30 PM.
sim::Duration parse_clock(std::string_view text) {
  const std::string spelled = io::lower(text);
  const bool twelve_hours = spelled.ends_with("am") || spelled.ends_with("pm");
  const auto parts = io::split(io::trim(text.substr(0, text.size() - (twelve_hours ? 2 : 0))), ':');
  const auto part = [&](size_t index) { return index < parts.size() ? io::to_number(parts[index]).value_or(-1) : 0; };
  const bool hour_fits = twelve_hours ? part(0) >= 1 && part(0) <= 12 : part(0) >= 0 && part(0) < 24;
  if (parts.size() > 3 || !hour_fits || std::min(part(1), part(2)) < 0 || std::max(part(1), part(2)) >= 60) {
    throw ValueError(fmt::format("{} is not a time of day; write 09:00, 2:30 PM or Mon 14:30", text));
  }
  const double hour = twelve_hours ? std::fmod(part(0), 12) + (spelled.ends_with("pm") ? 12 : 0) : part(0);
  return sim::hours(hour) + sim::minutes(part(1)) + sim::seconds(part(2));
}

int parse_day(std::string_view text) {
  text = io::trim(text);
  const std::vector<std::string> names{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};
  for (int day = 0; day < 7; ++day) {
    if (text.size() >= 3 && names[day].starts_with(io::lower(text))) return day;
  }
  throw ValueError(fmt::format("{} is not a day; write Mon, Mon-Fri or Tue,Thu", text));
}

}  // namespace

double parse_value(std::string_view text, Unit unit) {
  const std::string_view whole = text = io::trim(text);
  if (unit == Unit::dollars && text.starts_with('$')) text.remove_prefix(1);
  const auto unreadable = [&] {
    return ValueError(fmt::format("{} is not a {}; write it like {}", whole.empty() ? "an empty text" : whole,
                                  unit_name(unit), example_of(unit)));
  };
  double total = 0;
  bool first = true;
  do {
    const size_t size = number_length(text);
    const auto number = io::to_number(text.substr(0, size));
    if (!number || (!first && (unit != Unit::seconds || *number < 0 || total < 0))) throw unreadable();
    text.remove_prefix(size);
    if (first && text.empty()) return without_unit(whole, *number, unit);
    const size_t suffix = std::min(text.find_first_of("+-.0123456789"), text.size());
    const auto factor = factor_of(io::trim(text.substr(0, suffix)), unit);
    if (!factor) throw unreadable();
    total += *number * *factor;
    text.remove_prefix(suffix);
    first = false;
  } while (!text.empty());
  if (!std::isfinite(total)) throw unreadable();
  return total;
}

std::string write_value(double value, Unit unit) {
  const auto in = [&](double factor, const char* suffix) { return digits(value / factor, 5) + suffix; };
  switch (unit) {
    case Unit::seconds:
      if (value >= 3600 && std::fmod(value, 3600) == 0) return in(3600, "h");
      return value == 0 || value >= 1 ? in(1, "s") : value >= 1e-3 ? in(1e-3, "ms") : in(1e-6, "us");
    case Unit::bytes:
      return value >= 0x1p30 ? in(0x1p30, "Gi") : in(0x1p20, "Mi");
    case Unit::bandwidth:
      return in(1e6, "MB/s");
    default:
      return in(1, "");
  }
}

std::string show_value(double value, Unit unit) {
  if (!std::isfinite(value)) return unit == Unit::seconds ? "never" : "unlimited";
  const auto in = [&](double factor, const char* suffix) { return digits(value / factor, 3) + suffix; };
  const double size = std::abs(value);
  switch (unit) {
    case Unit::seconds:
      if (size >= 1000) return size >= 10800 ? in(3600, " h") : in(60, " min");
      return size == 0 || size >= 0.1 ? in(1, " s") : size >= 1e-3 ? in(1e-3, " ms") : in(1e-6, " us");
    case Unit::bytes:
      return size >= 0x1p30 ? in(0x1p30, " GiB") : in(0x1p20, " MiB");
    case Unit::cores:
      return in(1, digits(value, 3) == "1" ? " core" : " cores");
    case Unit::bandwidth:
      return in(1e6, " MB/s");
    case Unit::share:
      // Enough digits that an availability of 99.995% does not read as 100%.
      if (value > 0.99 && value < 1)
        return digits(value * 100, std::min(3 - static_cast<int>(std::log10(1 - value) + 1), 8)) + "%";
      return in(0.01, "%");
    case Unit::dollars:
      if (size >= 99.995) return fmt::format("{}${}", value < 0 ? "-" : "", fmt::group_digits(std::llround(size)));
      // Prices by the hour are given to a tenth of a cent.
      return fmt::format("{}${:.{}f}", value < 0 ? "-" : "", size,
                         size < 1 && std::lround(size * 1000) % 10 != 0 ? 3 : 2);
    default:
      return in(1, "");
  }
}

std::string_view unit_name(Unit unit) {
  constexpr std::string_view names[] = {"whole number", "number",     "share",     "duration",
                                        "size",         "CPU amount", "bandwidth", "dollar amount"};
  return names[static_cast<size_t>(unit)];
}

sim::Shape parse_shape(const io::Node& node, Unit unit) {
  if (node.is_scalar()) return sim::Shape::constant(parse_part(node, unit));
  const std::vector<std::string> kinds{"uniform", "exponential", "lognormal", "quantiles"};
  if (!node.is_map() || node.children.size() != 1) {
    throw ValueError("give one value, or one of uniform, exponential, lognormal and quantiles");
  }
  const io::Node& body = node.children.front();
  if (body.key == "exponential") return sim::Shape::exponential(parse_part(body, unit));
  if (body.key == "quantiles") return parse_quantiles(body, unit);
  if (body.key == "uniform") {
    if (!body.is_list() || body.children.size() != 2) throw ValueError("write it as {uniform: [LOW, HIGH]}");
    const double low = parse_part(body.children[0], unit);
    const double high = parse_part(body.children[1], unit);
    if (low > high) throw ValueError("the low end of uniform comes first");
    return sim::Shape::uniform(low, high);
  }
  if (body.key != "lognormal") {
    throw ValueError(fmt::format("{} is not a distribution; {}", body.key, io::suggest(body.key, kinds)));
  }
  if (body.children.size() != 2 || body.find("median") == nullptr || body.find("sigma") == nullptr) {
    throw ValueError("write it as {lognormal: {median: 8s, sigma: 0.3}}; a distribution is replaced whole");
  }
  const double sigma = parse_part(body["sigma"], Unit::number);
  if (sigma > 3) throw ValueError("sigma is that of the logarithm, and at most 3; 0.3 is about 30% either way");
  return sim::Shape::lognormal(parse_part(body["median"], unit), sigma);
}

io::Node write_shape(const sim::Shape& shape, Unit unit) {
  const auto scalar = [&](double value) { return io::Node::scalar(write_value(value, unit)); };
  io::Node node;
  switch (shape.kind) {
    case sim::Shape::Kind::constant:
      return scalar(shape.scale);
    case sim::Shape::Kind::exponential:
      node.set("exponential", scalar(shape.scale));
      break;
    case sim::Shape::Kind::lognormal:
      node.entry("lognormal").set("median", scalar(shape.scale));
      node.entry("lognormal").set("sigma", io::Node::scalar(digits(shape.sigma, 3)));
      break;
    case sim::Shape::Kind::quantiles:
      for (const auto& point : shape.points)
        node.entry("quantiles").set(digits(point.probability, 4), scalar(point.value));
  }
  return node;
}

Moment Moment::parse(std::string_view text) {
  Moment moment;
  text = io::trim(text);
  if (text.find(':') == std::string_view::npos) {
    moment.once_ = {parse_value(text, Unit::seconds)};
    if (moment.once_.value < 0) throw ValueError(fmt::format("{} is before the start of the run", text));
    return moment;
  }
  const size_t clock = text.find_last_of(' ', text.find(':')) + 1;
  const sim::Duration time_of_day = parse_clock(text.substr(clock));
  std::string days(clock == 0 ? "Mon-Sun" : text.substr(0, clock));
  std::ranges::replace(days, '/', ',');
  for (const std::string& range : io::split(days, ',')) {
    const auto ends = io::split(io::trim(range), '-');
    const int last = parse_day(ends.back());
    for (int day = parse_day(ends.front());; day = (day + 1) % 7) {
      moment.in_week_.push_back(sim::days(day) + time_of_day);
      if (day == last) break;
    }
    if (moment.in_week_.size() > 7 || ends.size() > 2) throw ValueError("names a day twice; write Mon-Fri or Tue,Thu");
  }
  return moment;
}

sim::Duration Moment::time_of_week(std::string_view text) {
  const Moment moment = parse(text);
  if (!moment.repeats()) throw ValueError(fmt::format("{} is not a time of day; write 09:00 or Mon 09:00", text));
  return moment.in_week_.front();
}

std::vector<sim::Time> Moment::dates(sim::Duration start, sim::Time from, sim::Time until) const {
  std::vector<sim::Time> dates;
  if (!repeats()) dates.push_back(once_);
  for (int week = -1; repeats() && sim::days(7.0 * week) - start < until; ++week) {
    for (const sim::Duration time : in_week_) dates.push_back(sim::days(7.0 * week) + time - start);
  }
  std::erase_if(dates, [&](sim::Time date) { return date < from || date >= until; });
  std::ranges::sort(dates, {}, &sim::Time::value);
  return dates;
}

std::string show_machine(double cores, double bytes, int gpus) {
  return fmt::format("{:g} vCPUs, {}{}", cores, show_value(bytes, Unit::bytes),
                     gpus > 0 ? ", " + io::counted(gpus, "GPU") : "");
}

std::string Moment::clock_text(sim::Duration time) {
  constexpr std::array days{"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};
  constexpr int64_t week = 10080;
  const int64_t minute = (static_cast<int64_t>(std::floor(time.value / 60)) % week + week) % week;
  return fmt::format("{} {:02}:{:02}", days.at(minute / 1440), minute / 60 % 24, minute % 60);
}

}  // namespace models
