#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <thread>

#include <fmt/core.h>

#include "analysis/recording/file.hpp"
#include "analysis/recording/http.hpp"
#include "analysis/recording/metrics.hpp"
#include "analysis/recording/read.hpp"
#include "analysis/recording/times.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

using namespace recording;

constexpr int64_t points_per_query = 11000;  // Prometheus refuses more
constexpr int64_t most_ranges = 100;
constexpr int attempts = 3;
constexpr std::chrono::milliseconds first_pause{500};

// In whole seconds, so that every range lies on one grid.
struct Window {
  int64_t start;
  int64_t end;
  int64_t step;

  int64_t ranges() const { return (end - start) / step / points_per_query + 1; }
  Window range(int64_t index) const {
    const int64_t first = start + index * points_per_query * step;
    return {first, std::min(end, first + (points_per_query - 1) * step), step};
  }
};

std::string or_environment(const std::string& given, const char* variable) {
  const char* value = std::getenv(variable);
  return given.empty() && value != nullptr ? value : given;
}

Credentials credentials_for(const FetchRequest& request) {
  const std::string file = or_environment(request.token_file, "SPAWNCAST_TOKEN_FILE");
  std::string text = or_environment("", "SPAWNCAST_TOKEN");
  try {
    if (!file.empty()) text = io::read_file(file);
  } catch (const io::InputError&) {  // its name is not repeated: it may be the token, given in the wrong place
    throw io::InputError("the token file cannot be read; give the path of a file that holds the token");
  }
  const std::string token(io::trim(text));
  if ((token.empty() && !file.empty()) || !std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; })) {
    throw io::InputError("the token must be one word on one line, without \"Bearer\" before it");
  }
  return {token, or_environment(request.ca_file, "SPAWNCAST_CA_FILE")};
}

double moment(const char* name, const std::string& text, double reference) {
  std::optional<double> time;
  if (const auto count = io::to_number(text)) time = from_epoch(*count).value;
  if (const auto date = parse_date(text)) time = date->value;
  if (const auto before = parse_go_duration(text)) time = reference - before->value;
  if (time && *time >= 0 && *time < 1e11) return *time;
  throw io::InputError(fmt::format(
      "{}: {} is not a time; write 2025-04-24T14:50:00Z, Unix seconds, or 2h for two hours earlier", name, text));
}

// Takes the window's parameters out of the URL. The others, such as OpenShift's namespace, go with every query.
Window take_window(const FetchRequest& request, Url& url) {
  const auto setting = [&](const char* name, const std::string& given, const char* otherwise) {
    const auto found = std::ranges::find(url.parameters, name, &Parameters::value_type::first);
    std::string value = !given.empty() ? given : found != url.parameters.end() ? found->second : otherwise;
    std::erase_if(url.parameters, [&](const auto& parameter) { return parameter.first == name; });
    return value;
  };
  const double now = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  const double end = moment("end", setting("end", request.end, "0s"), now);
  const double start = moment("start", setting("start", request.start, "1h"), end);
  if (start >= end) throw io::InputError("start: it must be before the end");
  double step = std::clamp(std::round((end - start) / 3600), 1.0, 15.0);
  if (const std::string text = setting("step", request.step, ""); !text.empty()) {
    step = parse_go_duration(text).value_or(sim::seconds(io::to_number(text).value_or(0))).value;
    if (step < 1 || step != std::floor(step) || step > end - start) {
      throw io::InputError(
          fmt::format("step: {} is not a whole number of seconds within the window; write it like 15s", text));
    }
  }
  const Window window{std::llround(std::floor(start)), std::llround(std::ceil(end)), std::llround(step)};
  if (window.ranges() > most_ranges) {
    throw io::InputError(fmt::format("the window has more than {} steps; give the test's own start and end",
                                     most_ranges * points_per_query));
  }
  return window;
}

// A plain selector would repeat each scrape at every step for five minutes, and a counter would seem to stand still.
// This gives a scrape once. The range is a millisecond short because Prometheus 2 includes both of its ends.
std::string query_for(const Metric& metric, int64_t step) {
  return fmt::format("sum by ({}) (last_over_time({}{{{}}}[{}ms]))", metric.keep, metric.name, metric.matchers,
                     step * 1000 - 1);
}

class Server {
 public:
  Server(Url url, Credentials credentials) : url_(std::move(url)), credentials_(std::move(credentials)) {}

  Answer ask(const std::string& query, const Window& range) const {
    Url url = url_;
    url.shown += "/api/v1/query_range";
    url.parameters.insert(url.parameters.end(), {{"query", query},
                                                 {"start", std::to_string(range.start)},
                                                 {"end", std::to_string(range.end)},
                                                 {"step", std::to_string(range.step)}});
    Response response = http_get(url, credentials_);
    for (int attempt = 1; attempt < attempts && response.worth_retrying; ++attempt) {
      std::this_thread::sleep_for(first_pause * attempt);
      response = http_get(url, credentials_);
    }
    if (!response.failure.empty()) fail(response.failure);
    if (response.status == 401 || response.status == 403) {
      fail(
          fmt::format("access was refused (HTTP {}); give a valid token that may read metrics, in SPAWNCAST_TOKEN or "
                      "with --token-file",
                      response.status));
    }
    if (response.status / 100 == 3)
      fail(fmt::format("it redirects (HTTP {}); give the final address, or a token if it leads to a login",
                       response.status));
    if (!io::trim(response.body).starts_with('{')) {
      fail(
          fmt::format("the answer (HTTP {}) is a web page or text, not JSON; check that the URL is Prometheus's own "
                      "and that it is up",
                      response.status));
    }
    Answer answer = parse_answer(response.body, url_.shown);
    if (!answer.error.empty() || response.status != 200) {
      fail(fmt::format("a query failed (HTTP {}): {}; try a shorter window or a longer step", response.status,
                       safe(answer.error)));
    }
    for (std::string& warning : answer.warnings) warning = safe(warning);
    return answer;
  }

  [[noreturn]] void fail(const std::string& cause) const { throw io::InputError(url_.shown + ": " + cause); }

 private:
  // The server's words may quote the request or a pod's name.
  std::string safe(std::string text) const {
    std::vector<std::string> secrets = url_.secrets;
    secrets.push_back(credentials_.token);
    std::ranges::sort(secrets, std::greater(), &std::string::size);  // one may be part of another
    for (const std::string& secret : secrets) text = io::replaced(text, secret, "***");
    return without_user_names(io::printable(text));
  }

  Url url_;
  Credentials credentials_;
};

}  // namespace

bool is_url(const std::string& location) {
  return io::lower(location).starts_with("http://") || io::lower(location).starts_with("https://");
}

Fetched fetch(const FetchRequest& request) {
  Url url = parse_url(request.url);
  for (const std::string_view page : {"/graph", "/query_range", "/query", "/api/v1"}) {
    if (url.shown.ends_with(page) && !url.shown.ends_with(fmt::format("/{}", page)))
      url.shown.resize(url.shown.size() - page.size());
  }
  std::erase_if(url.parameters, [](const auto& parameter) { return parameter.first == "query"; });
  const Window window = take_window(request, url);
  const Server server(url, credentials_for(request));

  Fetched fetched{.source = url.shown};
  std::vector<std::string>& warnings = fetched.answer.warnings;
  size_t done = 0;
  for (const Metric& metric : metrics()) {
    for (int64_t range = 0; range < window.ranges(); ++range) {
      if (request.progress) request.progress(done++, metrics().size() * window.ranges());
      Answer answer = server.ask(query_for(metric, window.step), window.range(range));
      for (const std::string& warning : answer.warnings) {
        if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
      }
      for (Series& series : answer.series) {
        series.metric = metric.name;
        fetched.answer.series.push_back(std::move(series));
      }
    }
  }
  if (fetched.answer.series.empty()) {
    server.fail(
        fmt::format("every query had an empty result from {} to {}; give the test's start and end, and a server that "
                    "scrapes the control plane or the hub",
                    format_date({static_cast<double>(window.start)}), format_date({static_cast<double>(window.end)})));
  }
  return fetched;
}

}  // namespace analysis
