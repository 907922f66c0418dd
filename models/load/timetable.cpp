#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "io/csv.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "models/load/arrivals.hpp"

namespace models {
namespace {

constexpr size_t most_classes = 10000;
constexpr double most_students = 1e6;
constexpr const char* usual_window = "5m";

arrival::Timetable::Class parse_class(const io::Node& node) {
  for (const io::Node& part : node.children)
    index_of(part.key, {"at", "within", "share", "session", "students", "course"});
  arrival::Timetable::Class result{Moment::parse(node["at"].is_null() ? node.key : node["at"].text)};
  result.within = {parse_value(node.is_map() ? node["within"].text : node.text, Unit::seconds)};
  if (node.find("share") != nullptr) result.share = parse_value(node["share"].text, Unit::share);
  if (node.find("session") != nullptr) result.session = sim::seconds(parse_value(node["session"].text, Unit::seconds));
  if (result.within.value < 0 || result.within > sim::days(1) || result.share < 0 || result.share > 1) {
    throw ValueError(fmt::format("{}: within is at most a day, and share from 0 to 100%", node.key));
  }
  if (result.session && (result.session->value <= 0 || *result.session > sim::days(7))) {
    throw ValueError(fmt::format("{}: a class must last more than no time, and at most a week", node.key));
  }
  return result;
}

class Sheet {
 public:
  using Row = io::CsvTable::Row;

  explicit Sheet(io::CsvTable table) : table_(std::move(table)) {}

  io::Node read(const std::string& name, Names& caveats) {
    io::Node classes = io::Node::map();
    for (const Row& row : table_.rows()) {
      io::Node& entry = classes.children.emplace_back(read_row(row));
      entry.key = fmt::format("class {}", classes.children.size());
      try {
        parse_class(entry);
      } catch (const ValueError& error) {
        throw io::InputError(fmt::format("{}:{}: {}", name, row.line, error.what()));
      }
    }
    if (assumed_window_) {
      caveats.push_back(
          fmt::format("{}: a class without `within` is assumed to arrive within {}.", name, usual_window));
    }
    for (size_t column = 0; column < table_.header().size(); ++column) {
      if (used_.contains(column) || table_.header()[column].empty()) continue;
      caveats.push_back(
          fmt::format("{}: column {} is not used. Known names are day, start, end, duration, within, "
                      "students, share and course.",
                      name, column + 1));
    }
    return classes;
  }

  inline static const Names day_names{"day", "days", "weekday"};
  inline static const Names start_names{"start", "time", "start_time"};

 private:
  // The first column of these names, if the row has a value in it.
  std::optional<size_t> filled(const Row& row, const Names& names) {
    for (const std::string& name : names) {
      if (const auto column = table_.column(name)) {
        used_.insert(*column);
        return row.cells[*column].empty() ? std::nullopt : column;
      }
    }
    return std::nullopt;
  }

  const std::string& required(const Row& row, const Names& names) {
    if (const auto column = filled(row, names)) return row.cells[*column];
    const auto name =
        std::ranges::find_if(names, [&](const std::string& one) { return table_.column(one).has_value(); });
    table_.fail(row, *table_.column(*name), "is empty; every row needs a day and a start");
  }

  // The unit stands in the cell, or after the column's name.
  std::optional<std::string> duration(const Row& row, const std::string& name) {
    if (const auto column = filled(row, {name})) return row.cells[*column];
    for (const char* unit : {"s", "min", "minutes", "h", "hours"}) {
      const auto column = filled(row, {fmt::format("{}_{}", name, unit), fmt::format("{} ({})", name, unit)});
      if (column) return fmt::format("{}{}", table_.number(row, *column), unit);
    }
    return std::nullopt;
  }

  std::string length_until(const Row& row, size_t end) {
    try {
      const sim::Duration length =
          Moment::time_of_week(row.cells[end]) - Moment::time_of_week(required(row, start_names));
      if (length.value > 0) return write_value(length.value, Unit::seconds);
    } catch (const ValueError& error) {
      table_.fail(row, end, error.what());
    }
    table_.fail(row, end, "is not after the start; use the 24-hour clock, or a duration for a class past midnight");
  }

  io::Node read_row(const Row& row) {
    io::Node entry;
    const auto set = [&](const char* key, const std::string& text) { entry.set(key, io::Node::scalar(text)); };
    const std::string& start = required(row, start_names);
    if (start.find(':') == std::string::npos)
      table_.fail(row, *filled(row, start_names), "needs a time such as 09:00 or 2:30 PM");
    set("at", required(row, day_names) + ' ' + start);
    const auto window = duration(row, "within");
    assumed_window_ |= !window;
    set("within", window.value_or(usual_window));
    if (const auto end = filled(row, {"end", "end_time"})) set("session", length_until(row, *end));
    if (const auto length = duration(row, "duration")) set("session", *length);
    if (const auto column = filled(row, {"share", "attendance"})) {
      Row number = row;
      std::string& cell = number.cells[*column];
      const bool percent = cell.ends_with('%');
      if (percent) cell = io::trim(cell.substr(0, cell.size() - 1));
      set("share", fmt::format("{}{}", table_.number(number, *column), percent ? "%" : ""));
    }
    if (const auto column = filled(row, {"students", "users", "count", "enrolment", "enrollment", "participants"})) {
      const double students = table_.number(row, *column);
      if (students < 0 || students > most_students || students != std::floor(students)) {
        table_.fail(row, *column, "needs a whole number from 0 to a million");
      }
      set("students", fmt::format("{:.0f}", students));
    }
    // By number: the resolved scenario goes into reports, and a title may name its lecturer.
    if (const auto column = filled(row, {"course", "class", "name"})) {
      set("course", std::to_string(courses_.emplace(io::lower(row.cells[*column]), courses_.size() + 1).first->second));
    }
    return entry;
  }

  io::CsvTable table_;
  std::set<size_t> used_;
  std::map<std::string, size_t> courses_;
  bool assumed_window_ = false;
};

}  // namespace

arrival::Timetable parse_timetable(const io::Node& classes) {
  if (classes.children.empty()) throw ValueError("is empty; add a class such as Mon 09:00: 5m");
  if (classes.children.size() > most_classes) throw ValueError("has more than the limit of 10,000 classes");
  const auto students_of = [](const io::Node& entry) {
    if (entry["students"].is_null())
      throw ValueError(entry.key + " has no number of students, though others do; add it");
    const double students = parse_value(entry["students"].text, Unit::count);
    if (students < 0 || students > most_students) throw ValueError(entry.key + ": students is from 0 to a million");
    return students;
  };
  const auto course_of = [](const io::Node& entry) {
    return std::pair(entry["course"].text, entry["course"].is_null() ? entry.key : "");
  };
  arrival::Timetable timetable{.written = classes};
  for (const io::Node& entry : classes.children) {
    auto& added = timetable.classes.emplace_back(parse_class(entry));
    added.first_meeting = static_cast<int>(timetable.meetings.size());
    for (const sim::Duration time : added.moment.times())
      timetable.meetings.push_back(
          {added.moment.repeats() ? Moment::clock_text(time) : show_time(time.value), entry["course"].text});
  }
  if (std::ranges::all_of(classes.children, [](const io::Node& entry) { return entry["students"].is_null(); }))
    return timetable;

  // Each course has its own students, as many as its largest class.
  struct Course {
    double size = 0;
    std::optional<double> first;
  };
  std::map<std::pair<std::string, std::string>, Course> courses;
  for (const io::Node& entry : classes.children) {
    double& size = courses[course_of(entry)].size;
    size = std::max(size, students_of(entry));
  }
  double total = 0;
  for (const io::Node& entry : classes.children) {
    Course& course = courses[course_of(entry)];
    if (!course.first) course.first = std::exchange(total, total + course.size);
  }
  if (total < 1 || total > most_students) throw ValueError("needs from one to a million students in all");
  timetable.enrolled = static_cast<int>(total);
  for (size_t i = 0; i < classes.children.size(); ++i) {
    arrival::Timetable::Class& entry = timetable.classes[i];
    entry.first = *courses[course_of(classes.children[i])].first / total;
    entry.part = students_of(classes.children[i]) / total;
    entry.share *= entry.part;
  }
  return timetable;
}

io::Node read_timetable(std::string_view text, const std::string& name, Names& caveats) {
  for (const std::string& day : Sheet::day_names) {
    for (const std::string& start : Sheet::start_names) {
      if (auto table = io::CsvTable::find(text, name, {day, start}))
        return Sheet(std::move(*table)).read(name, caveats);
    }
  }
  return Sheet(io::CsvTable::read(text, name, {"day", "start"})).read(name, caveats);
}

}  // namespace models
