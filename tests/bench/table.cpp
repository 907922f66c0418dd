#include "tests/bench/table.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/file.hpp"
#include "tests/support/paths.hpp"

namespace bench {
namespace {

double seconds(timeval time) { return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6; }

// With posix_spawn, Linux would count this program's own peak memory as the child's.
Usage run_once(const Words& words) {
  const test::Scratch scratch;
  const std::string output = scratch.path("output");
  const std::string errors = scratch.path("errors");
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (const std::string& word : words) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  const auto start = std::chrono::steady_clock::now();
  const pid_t child = fork();
  if (child == 0) {
    dup2(open(output.c_str(), O_WRONLY | O_CREAT, 0600), STDOUT_FILENO);
    dup2(open(errors.c_str(), O_WRONLY | O_CREAT, 0600), STDERR_FILENO);
    execv(argv[0], argv.data());
    _exit(127);
  }
  int status = 0;
  rusage used{};
  if (child < 0 || wait4(child, &status, 0, &used) < 0) throw std::runtime_error("cannot run " + words[0]);
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  if (!WIFEXITED(status) || (WEXITSTATUS(status) != 0 && WEXITSTATUS(status) != 3))
    throw std::runtime_error(fmt::format("{} failed: {}", fmt::join(words, " "), io::read_file(errors)));
  return {wall.count(), seconds(used.ru_utime) + seconds(used.ru_stime), static_cast<double>(used.ru_maxrss) / 1024,
          io::read_file(output)};
}

Check judged(const char* relation, double bound, double value, const Figure& figure, bool met) {
  return {fmt::format("{} {:g}{}{}", relation, bound, figure.unit, figure.of),
          fmt::format("{}: {:.3g}{}", met ? "met" : "**missed**", value, figure.unit)};
}

}  // namespace

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Usage measure(const Words& words) {
  constexpr double enough_s = 1.5;
  std::vector<Usage> runs{run_once(words)};
  while (runs.size() < 5 && runs[0].wall_s * static_cast<double>(runs.size()) < enough_s) {
    runs.push_back(run_once(words));
    runs.push_back(run_once(words));
  }
  const auto median = [&](double Usage::* figure) {
    std::ranges::sort(runs, {}, figure);
    return runs[runs.size() / 2].*figure;
  };
  return {median(&Usage::wall_s), median(&Usage::cpu_s), median(&Usage::peak_mib), runs[0].output};
}

Check at_most(double bound, double value, const Figure& figure) {
  return judged("at most", bound, value, figure, value <= bound);
}

Check at_least(double bound, double value, const Figure& figure) {
  return judged("at least", bound, value, figure, value >= bound);
}

void Table::begin(std::string title, Words columns) {
  title_ = std::move(title);
  columns_ = std::move(columns);
}

void Table::begin_timings(std::string title) {
  begin(std::move(title), {"Input", "Wall", "CPU", "Peak memory", "Target", "Result"});
}

bool Table::wants(const std::string& label) const {
  return filters_.empty() || std::ranges::any_of(filters_, [&](const std::string& filter) {
           return test::contains(title_, filter) || test::contains(label, filter);
         });
}

void Table::row(const Words& cells) {
  if (const Words columns = std::exchange(columns_, {}); !columns.empty()) {
    fmt::print("{}### {}\n\n| {} |\n|{}|\n", std::exchange(printed_, true) ? "\n" : "", title_,
               fmt::join(columns, " | "), fmt::join(Words(columns.size(), "---"), "|"));
  }
  fmt::print("| {} |\n", fmt::join(cells, " | "));
  std::fflush(stdout);
}

void Table::row(const std::string& label, const Usage& usage, const std::vector<Check>& checks) {
  Words targets;
  Words results;
  for (const Check& check : checks) {
    if (!check.target.empty()) targets.push_back(check.target);
    results.push_back(check.result);
  }
  row({label, fmt::format("{:.2f} s", usage.wall_s), fmt::format("{:.2f} s", usage.cpu_s),
       fmt::format("{:.0f} MiB", usage.peak_mib), fmt::format("{}", fmt::join(targets, "; ")),
       fmt::format("{}", fmt::join(results, "; "))});
}

void Table::time(const std::string& label, const std::function<Words()>& arguments,
                 const std::function<std::vector<Check>(const Usage&)>& judge) {
  if (!wants(label)) return;
  const Usage usage = measure(Words{test::program()} + arguments());
  row(label, usage, judge ? judge(usage) : std::vector<Check>{});
}

}  // namespace bench
