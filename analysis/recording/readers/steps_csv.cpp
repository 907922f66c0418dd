#include <cmath>

#include <fmt/core.h>

#include "analysis/recording/reader.hpp"
#include "analysis/recording/times.hpp"
#include "io/csv.hpp"
#include "io/error.hpp"

namespace analysis::recording {
namespace {

using Row = io::CsvTable::Row;

std::optional<size_t> first_column(const io::CsvTable& table, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const auto column = table.column(name)) return column;
  }
  return std::nullopt;
}

const std::map<std::string, std::optional<bool>>& status_words() {
  static const std::map<std::string, std::optional<bool>> words{
      {"ok", true},       {"pass", true},     {"passed", true},       {"success", true},
      {"true", true},     {"ready", true},    {"not_ready", true},    {"no_pod", true},  // what a poll saw
      {"error", false},   {"timeout", false}, {"fail", false},        {"failed", false},
      {"failure", false}, {"false", false},   {"skip", std::nullopt}, {"skipped", std::nullopt}};
  return words;
}

// Whether the step passed; nothing if it was not run.
std::optional<bool> verdict(const io::CsvTable& table, const Row& row, size_t column) {
  const auto& words = status_words();
  const auto found = words.find(io::lower(row.cells[column]));
  if (found == words.end()) table.fail(row, column, "must be ok, error, timeout or skipped; is the file cut short?");
  return found->second;
}

sim::Duration duration_in(const io::CsvTable& table, const Row& row, size_t column) {
  const std::string& cell = row.cells[column];
  if (cell.find_first_not_of("0123456789.,eE+-") == std::string::npos) return sim::seconds(table.number(row, column));
  const auto duration = parse_go_duration(cell);
  if (!duration) table.fail(row, column, "not a duration; write seconds, such as 12.5");
  return *duration;
}

// A spreadsheet may save dates as days since 1900, which would pass for seconds since the test began.
bool holds_day_numbers(const io::CsvTable& table, size_t column) {
  constexpr double year_2000 = 36526;
  constexpr double year_2100 = 73051;
  if (table.rows().empty()) return false;
  const double first = time_in(table, table.rows().front(), column).value;
  return first > year_2000 && first < year_2100 &&
         std::ranges::all_of(
             table.rows(), [&](const Row& row) { return std::abs(time_in(table, row, column).value - first) < 2; });
}

Outcome read_step_table(const File& file, Findings& findings) {
  if (has_columns(file, {"method", "path"})) return passed_over("single requests, not steps");
  if (!findings.claim_users("steps")) return passed_over("another file has the users' steps");
  const auto table = io::CsvTable::read(file.text(), file.shown(), {"user", "step"});
  const size_t user = *table.column("user");
  const size_t name = *table.column("step");
  const auto start = first_column(table, {"start", "start_s", "start_unix", "start_time"});
  const auto end = first_column(table, {"end", "end_s", "end_unix", "end_time"});
  const auto duration = first_column(table, {"duration", "duration_s", "seconds"});
  const auto status = first_column(table, {"status", "result"});
  if (!duration && !(start && end)) {
    throw io::InputError(fmt::format("{}: needs a column duration_s, or the columns start and end", file.shown()));
  }
  if (start && holds_day_numbers(table, *start)) {
    table.fail(table.rows().front(), *start, "looks like a spreadsheet's day number; format the column as a date");
  }
  for (const Row& row : table.rows()) {
    for (const size_t column : {user, name}) {
      if (row.cells[column].empty()) table.fail(row, column, "is empty; every row needs a user and a step");
    }
    const auto passed = status ? verdict(table, row, *status) : true;
    if (!passed || row.cells[name] == "launch_delay") continue;
    RecordedStep step{.name = row.cells[name], .passed = *passed};
    if (start) step.start = time_in(table, row, *start);
    step.duration = duration ? duration_in(table, row, *duration) : time_in(table, row, *end) - *step.start;
    if (step.duration.value < 0) table.fail(row, duration ? *duration : *end, "the step ends before it starts");
    Findings::User& found = findings.users[file.relative() + '\n' + row.cells[user]];
    found.name = row.cells[user];
    found.recorded.steps.push_back(std::move(step));
  }
  return table.rows().empty() ? passed_over("no rows") : took("each user's steps");
}

// A row for each try. It adds refusals to the users of another table; alone, a step lasts from its first try to its
// last.
Outcome read_attempts(const File& file, Findings& findings) {
  const auto table = io::CsvTable::read(file.text(), file.shown(), {"user", "step", "start", "end", "outcome"});
  if (table.rows().empty()) return passed_over("no rows");
  const bool has_steps = findings.claim_users("attempts");
  bool any_passed = false;
  std::map<std::string, Findings::User*> known;
  for (auto& [key, user] : findings.users) known[user.name] = &user;
  for (const Row& row : table.rows()) {
    const auto cell = [&](const char* name) -> const std::string& {
      const size_t column = *table.column(name);
      if (row.cells[column].empty()) table.fail(row, column, "is empty; is the file cut short?");
      return row.cells[column];
    };
    Findings::User*& user = known[cell("user")];
    const std::string outcome = io::lower(cell("outcome"));
    const bool passed =
        status_words().contains(outcome) && status_words().at(outcome) == true;  // failures have many names
    any_passed |= passed;
    const RecordedStep tried{cell("step"), time_in(table, row, *table.column("start")), {}, passed};
    const sim::Time end = time_in(table, row, *table.column("end"));
    if (end < *tried.start) table.fail(row, *table.column("end"), "the try ends before it starts");
    if (user == nullptr && !has_steps) continue;
    if (user == nullptr) user = &(findings.users[file.relative() + '\n' + cell("user")] = {.name = cell("user")});
    user->recorded.throttled += outcome == "throttled" ? 1 : 0;
    if (!has_steps) continue;
    std::vector<RecordedStep>& steps = user->recorded.steps;
    const auto found = std::ranges::find(steps, tried.name, &RecordedStep::name);
    RecordedStep& step = found == steps.end() ? steps.emplace_back(tried) : *found;
    const sim::Time last = std::max(end, *step.start + step.duration);
    step.start = std::min(step.start, tried.start);
    step.duration = last - *step.start;
    step.passed |= tried.passed;
  }
  if (!any_passed) findings.warn("no try in the table of attempts succeeded; the outcome of one that did is `ok`");
  findings.recording.counts_throttled = true;
  return took(has_steps ? "each user's steps and refusals" : "each user's refusals");
}

bool is_attempts(const File& file) { return has_columns(file, {"user", "step", "try", "outcome"}); }

bool is_step_table(const File& file) {
  return (has_columns(file, {"user", "step"}) && !is_attempts(file)) ||
         (file.name() == "users.csv" && !file.head_has("\n"));
}

}  // namespace

std::vector<Reader> steps_csv_readers() {
  return {{"table of steps", is_step_table, read_step_table}, {"table of attempts", is_attempts, read_attempts}};
}

}  // namespace analysis::recording
