// Prints the tables of docs/performance.md. Each argument is a filter: only the tables and rows that contain one run.
#include <cstdio>
#include <exception>

#include "tests/bench/table.hpp"

int main(int argc, char** argv) try {
  bench::Table table({argv + 1, argv + argc});
  for (const auto part :
       {bench::time_placement, bench::time_commands, bench::time_growth, bench::time_kernel, bench::check_search})
    part(table);
  if (!table.empty()) return 0;
  std::fputs("No table or row has those words; see docs/performance.md for their names.\n", stderr);
  return 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
