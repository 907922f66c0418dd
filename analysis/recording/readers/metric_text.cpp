
#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <fmt/core.h>

#include "analysis/recording/metrics.hpp"
#include "analysis/recording/reader.hpp"
#include "analysis/recording/times.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace analysis::recording {
namespace {

void skip(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

std::string_view take_until(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

// Escapes stay as they are written: labels are only compared, and those that are looked for have none.
std::optional<std::string_view> take_quoted(std::string_view& text) {
  if (!text.starts_with('"')) return std::nullopt;
  for (size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] != '"') continue;
    const std::string_view inside = text.substr(1, at - 1);
    text.remove_prefix(at + 1);
    return inside;
  }
  return std::nullopt;
}

std::string_view take_word(std::string_view& text) {
  skip(text, " \t");
  return take_until(text, " \t");
}

std::optional<double> to_value(std::string_view word) {
  if (const auto number = io::to_number(word)) return number;
  const std::string spelled = io::lower(word);
  return spelled == "nan" || spelled.ends_with("inf") ? std::optional<double>(NAN) : std::nullopt;
}

class TextReader {
 public:
  TextReader(std::string name, bool open_metrics) : name_(std::move(name)), open_metrics_(open_metrics) {}

  void read(std::string_view line) {
    ++line_;
    if (line.empty() || line.starts_with('#')) return;
    std::string_view rest = line;
    // The samples of a series usually follow one another, and its labels take most of the time to parse.
    if (!spelled_.empty() && line.starts_with(spelled_) && line.substr(spelled_.size()).starts_with(' ')) {
      rest.remove_prefix(spelled_.size());
    } else {
      auto series = take_series_name(rest);
      if (!series) fail("the labels are not closed or quoted");
      spelled_ = line.substr(0, line.size() - rest.size());
      current_ =
          is_used_metric(series->metric) ? &series_.try_emplace(spelled_, std::move(*series)).first->second : nullptr;
    }
    const std::string_view word = take_word(rest);
    if (word.starts_with('{')) return;  // a native histogram
    const auto value = to_value(word);
    if (!value) fail("the value is not a number");
    if (current_ != nullptr) add_sample(*value, take_word(rest));
  }

  std::set<std::string> keep(Findings& findings) {
    std::set<std::string> kept;
    const bool has_histogram = findings.series.has(metric::spawn_buckets);
    for (auto& [spelled, series] : series_) {
      if (has_histogram && series.metric == metric::spawn_buckets && !series.samples.empty() &&
          series.samples[0].time == 0) {
        findings.warn("of several spawn histograms without timestamps only the first, by file name, is used");
        continue;
      }
      if (const auto name = keep_series(std::move(series), std::nullopt, findings.series)) kept.insert(*name);
    }
    return kept;
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw io::InputError(fmt::format("{}:{}: {}; save the file again from its source", name_, line_, cause));
  }

 private:
  void add_sample(double value, std::string_view stamp) {
    if (stamp.empty() || stamp == "#") {
      // One scrape gives no rate, but a histogram and a node's role need no time.
      if (current_->metric == metric::spawn_buckets || current_->metric == metric::node_role)
        current_->samples = {{0, value}};
      return;
    }
    const auto count = io::to_number(stamp);
    if (!count) fail("the timestamp is not a number");
    if (!open_metrics_ && from_epoch(*count).value == *count) {
      fail("the time is in seconds, as in OpenMetrics, but the file does not end with # EOF, so it is cut short");
    }
    current_->samples.push_back({open_metrics_ ? *count : *count / 1000, value});
  }

  std::string name_;
  bool open_metrics_;
  int line_ = 0;
  std::unordered_map<std::string_view, Series> series_;
  std::string_view spelled_;   // the name and labels on the line before
  Series* current_ = nullptr;  // their series, if it is used
};

bool is_evidently_whole(std::string_view line) {
  constexpr size_t millisecond_digits = 13;
  return line.empty() || line.starts_with('#') ||
         line.size() - line.find_last_not_of("0123456789") - 1 == millisecond_digits;
}

bool is_scrapes(const File& file) {
  if (file.name().ends_with(".prom") || file.name().ends_with(".om")) return true;
  std::string_view head = io::trim(file.head());
  for (const char* start : {"# HELP ", "# TYPE ", "{__name__=\""}) {
    if (head.starts_with(start)) return true;
  }
  while (head.starts_with('#')) {
    take_until(head, "\n");
    head = io::trim(head);
  }
  const auto series = take_series_name(head);
  return series && (!series->labels.empty() || is_used_metric(series->metric)) && head.starts_with(' ') &&
         to_value(io::trim(take_until(head = io::trim(head), " \n")));
}

Outcome read_scrapes(const File& file, Findings& findings) {
  const std::set<std::string> kept = read_metric_text(file.text(), file.shown(), findings);
  return kept.empty() ? passed_over("no series over time that calibration uses") : took_metrics(kept);
}

}  // namespace

std::optional<Series> take_series_name(std::string_view& text) {
  Series series{.metric = std::string(take_until(text, "{ \t"))};
  if (!text.starts_with('{')) return series;
  text.remove_prefix(1);
  for (skip(text, ", "); !text.starts_with('}'); skip(text, ", ")) {
    const auto name = text.starts_with('"') ? take_quoted(text) : take_until(text, "= ");
    skip(text, " ");
    if (name && !name->empty() && series.metric.empty() && !text.empty() && !text.starts_with('=')) {
      series.metric = *name;  // Prometheus 3 quotes an unusual metric name among the labels
      continue;
    }
    skip(text, "= ");
    const auto value = take_quoted(text);
    if (!name || !value) return std::nullopt;
    (*name == "__name__" ? series.metric : series.labels[std::string(*name)]) = *value;
  }
  text.remove_prefix(1);
  return series;
}

std::set<std::string> read_metric_text(std::string_view text, const std::string& name, Findings& findings) {
  const bool open_metrics = io::trim(text).ends_with("# EOF");
  TextReader reader(name, open_metrics);
  while (!text.empty()) {
    const std::string_view line = io::trim(take_until(text, "\n"));
    reader.read(line);
    if (text.empty() && !is_evidently_whole(line)) reader.fail("the last line has no end, so the file is cut short");
    text.remove_prefix(text.empty() ? 0 : 1);
  }
  return reader.keep(findings);
}

std::vector<Reader> metric_text_readers() { return {{"Prometheus text", is_scrapes, read_scrapes}}; }

}  // namespace analysis::recording
