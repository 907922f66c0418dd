#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>
#include <fmt/core.h>

namespace {

// Names the tests that were skipped for want of data, and ends with one line that CI systems can count.
struct Summary : doctest::ConsoleReporter {
  using ConsoleReporter::ConsoleReporter;

  void test_case_skipped(const doctest::TestCaseData& test) override {
    if (!test.m_skip) return;
    fmt::print("skipped: {}\n", test.m_name);
    ++skipped;
  }
  void test_case_start(const doctest::TestCaseData& test) override {
    ConsoleReporter::test_case_start(test);
    ++started;
  }
  void test_run_end(const doctest::TestRunStats& stats) override {
    ConsoleReporter::test_run_end(stats);
    fmt::print("{} passed, {} failed, {} skipped\n", started - stats.numTestCasesFailed, stats.numTestCasesFailed,
               skipped);
  }

  unsigned started = 0;
  int skipped = 0;
};

}  // namespace

// Weak, because the benchmarks share this library and bring their own.
[[gnu::weak]] int main(int argc, char** argv) {
  doctest::registerReporter<Summary>("summary", 1, true);
  doctest::Context context;
  context.setOption("reporters", "summary");
  context.applyCommandLine(argc, argv);
  return context.run();
}
