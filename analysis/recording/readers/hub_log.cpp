// JupyterHub's log. The messages are those of its handlers/base.py and user.py.
#include <array>

#include <fmt/core.h>

#include "analysis/recording/reader.hpp"
#include "analysis/recording/times.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "kubernetes/pod_names.hpp"

namespace analysis::recording {
namespace {

constexpr std::string_view hub_mark = " JupyterHub ";
constexpr std::string_view start_timeout = "'s server failed to start in ";
constexpr size_t date_length = std::string_view("2025-04-24 14:50:23.562").size();

// The end of a spawn is `before` NAME `after` ... SECONDS `unit`.
struct Ending {
  std::string_view before;
  std::string_view after;
  std::string_view unit;  // empty if the message has no duration
  bool passed;
};
constexpr std::array<Ending, 4> endings{{
    {"User ", " took ", " seconds to start", true},
    {"", start_timeout, " seconds", false},
    {"", "'s server never showed up at ", " seconds", false},
    {"Unhandled error starting ", "'s server", "", false},
}};

struct Line {
  std::string_view date;
  std::string_view message;
};

// [I 2025-04-24 14:50:23.562 JupyterHub base:1124] MESSAGE, perhaps after what kubectl or a collector puts in front.
std::optional<Line> split_line(std::string_view line) {
  const size_t mark = line.find(hub_mark);
  const size_t close = line.find(']', mark);
  if (close == std::string_view::npos || mark < date_length + 3 || line[mark - date_length - 3] != '[')
    return std::nullopt;
  std::string_view message = line.substr(close + 1);
  if (message.starts_with("\x1b[")) message.remove_prefix(message.find('m') + 1);  // the end of a colour
  return Line{line.substr(mark - date_length, date_length), io::trim(message)};
}

class LogReader {
 public:
  LogReader(const File& file, Findings& findings) : file_(file), findings_(findings) {}

  Outcome read() {
    const bool wanted = findings_.claim_users("hub log");
    const std::string log = file_.text();
    // The hub reports each start timeout itself, so KubeSpawner's line counts only where those were filtered out.
    const bool hub_reports_timeouts = log.find(start_timeout) != std::string::npos;
    std::optional<int>& restarts = findings_.recording.hub_restarts;
    restarts = restarts.value_or(0);
    std::string_view date;
    const std::vector<std::string> lines = io::split(log, '\n');
    for (const std::string& text : lines) {
      ++number_;
      const auto line = split_line(text);
      if (line) date = line->date;
      if (wanted && !hub_reports_timeouts && read_pod_timeout(date, text)) continue;
      if (!line) continue;
      if (line->message.find(" pending spawns, throttling") != std::string::npos ||
          line->message.find(" servers active, no space available") != std::string::npos) {
        findings_.recording.throttled_spawns += is_new(*line) ? 1 : 0;
        taken_.insert("refused spawns");
      }
      if (line->message.starts_with("Aborting due to ")) read_abort(*line);
      if (wanted) read_ending(*line);
    }
    if (!taken_.empty()) return {true, taken_};
    return passed_over(wanted ? "no spawn ended in it" : "another file has the users' steps");
  }

 private:
  // Logs taken at different times overlap. Within one, two refusals may be alike to the millisecond.
  bool is_new(const Line& line) {
    const std::string key = fmt::format("log {} {}", line.date, line.message);
    return findings_.first_sight(fmt::format("{} {}", key, ++repeats_[key]));
  }

  // The hub repeats the line for each start that fails in the seconds before it exits.
  void read_abort(const Line& line) {
    const auto time = parse_date(line.date);
    if (!time) return;
    if (*time - last_abort_ > sim::seconds(5) && is_new(line)) ++*findings_.recording.hub_restarts;
    last_abort_ = *time;
    taken_.insert("restarts");
  }

  // pod NAMESPACE/POD did not start in 300 seconds! Each traceback of the failure repeats it.
  bool read_pod_timeout(std::string_view date, std::string_view text) {
    constexpr std::string_view middle = " did not start in ";
    const size_t at = text.find(middle);
    if (at == std::string_view::npos) return false;
    const std::string_view rest = text.substr(at + middle.size());
    const auto seconds = io::to_number(rest.substr(0, rest.find(" seconds")));
    const auto end = parse_date(date);
    if (!seconds || *seconds <= 0 || !end) return false;
    const std::string owner =
        kubernetes::owner_of(text.substr(0, at).substr(text.substr(0, at).find_last_of("/ ") + 1));
    sim::Time& last = last_timeout_[owner];
    if (*end - last > sim::seconds(*seconds / 2)) add_spawn(owner, *end, sim::seconds(*seconds), false);
    last = *end;
    return true;
  }

  void add_spawn(std::string_view server, sim::Time end, sim::Duration duration, bool passed) {
    Findings::User& user = findings_.users[fmt::format("{:.3f} {}", end.value, server)];
    user.name = server.substr(0, server.find(':'));  // USER:SERVER
    user.recorded.steps = {{"spawn", end - duration, duration, passed}};
    taken_.insert("each spawn, with times read as UTC");
  }

  void read_ending(const Line& line) {
    const std::string_view message = line.message;
    for (const Ending& ending : endings) {
      const size_t after = message.find(ending.after, ending.before.size());
      if (!message.starts_with(ending.before) || after == std::string_view::npos) continue;
      const std::string_view name = message.substr(ending.before.size(), after - ending.before.size());
      if (name.ends_with(" server")) return;  // ... took N seconds to stop
      const auto end = parse_date(line.date);
      const size_t unit = message.find(ending.unit, after);
      const std::string_view front = message.substr(0, unit);
      const auto seconds = ending.unit.empty() ? 0 : io::to_number(front.substr(front.rfind(' ') + 1));
      if (!end || unit == std::string_view::npos || !seconds || *seconds < 0) {
        throw io::InputError(
            fmt::format("{}:{}: the line is cut short or damaged; save the log again", file_.shown(), number_));
      }
      add_spawn(name, *end, sim::seconds(*seconds), ending.passed);
      return;
    }
  }

  const File& file_;
  Findings& findings_;
  int number_ = 0;
  sim::Time last_abort_;
  std::map<std::string, int> repeats_;
  std::map<std::string, sim::Time> last_timeout_;
  std::set<std::string> taken_;
};

bool is_hub_log(const File& file) {
  if (!file.head_has(hub_mark)) return false;
  for (const std::string& line : io::split(file.head(), '\n')) {
    if (split_line(line)) return true;
  }
  return false;
}

}  // namespace

std::vector<Reader> hub_log_readers() {
  return {{"JupyterHub log", is_hub_log,
           [](const File& file, Findings& findings) { return LogReader(file, findings).read(); }}};
}

}  // namespace analysis::recording
