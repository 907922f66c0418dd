#pragma once

#include <functional>
#include <string>
#include <vector>

namespace bench {

using Words = std::vector<std::string>;
Words operator+(Words first, const Words& second);

// What a process and its children used. The peak is that of the largest of them.
struct Usage {
  double wall_s;
  double cpu_s;
  double peak_mib;
  std::string output;
};

// Runs a program to its end. A short one runs up to five times, and each figure is the median.
// Throws unless its exit status is 0, or 3 for an objective missed.
Usage measure(const Words& words);

// One figure against its bound, or with no bound only for information.
struct Check {
  std::string target;
  std::string result;
};
struct Figure {
  std::string unit;
  std::string of;  // said once, in the target
};
Check at_most(double bound, double value, const Figure& figure);
Check at_least(double bound, double value, const Figure& figure);

// Markdown tables on standard output, of the rows that the command line asks for.
class Table {
 public:
  // A row is wanted if there is no filter, or if its table's title or its label contains one.
  explicit Table(Words filters) : filters_(std::move(filters)) {}

  // Nothing is printed until a row is.
  void begin(std::string title, Words columns);
  void begin_timings(std::string title);
  bool wants(const std::string& label = "") const;

  void row(const Words& cells);
  void row(const std::string& label, const Usage& usage, const std::vector<Check>& checks = {});
  // If it is wanted, times spawncast with the arguments, which are made only then.
  void time(const std::string& label, const std::function<Words()>& arguments,
            const std::function<std::vector<Check>(const Usage&)>& judge = {});

  bool empty() const { return !printed_; }

 private:
  Words filters_;
  std::string title_;
  Words columns_;  // until they are printed
  bool printed_ = false;
};

// The tables, in the order they are printed.
void time_placement(Table& table);
void time_commands(Table& table);
void time_growth(Table& table);
void time_kernel(Table& table);
void check_search(Table& table);

}  // namespace bench
