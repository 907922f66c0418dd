// The results of a browser test: a file, or a folder of files, for each user.
#include <charconv>
#include <filesystem>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "analysis/recording/reader.hpp"
#include "analysis/recording/times.hpp"
#include "io/document.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace analysis::recording {
namespace {

namespace fs = std::filesystem;

constexpr const char* format = "test results";
constexpr std::string_view never_ran = "Failure occurred and exit-on-failure mode is in use";

// Between the end of the launch delay and the end of the test, the time that no step accounts for goes to starting
// and stopping the framework. In Red Hat's published 300-user run 63% of it, 6.2 s on average, came before the steps.
constexpr double start_up_share = 0.63;
constexpr sim::Duration usual_start_up = sim::seconds(6.2);

bool has_fixed_name(const File& file) {
  return file.name() == "output.xml" || file.name() == "xunit_test_result.xml" || file.name() == "progress_ts.yaml";
}

std::string key_of(const File& file) { return has_fixed_name(file) ? file.folder() : file.relative(); }

std::optional<int> number_of(const File& file) {
  constexpr std::string_view prefix = "ods-ci-";
  const std::string folder = fs::path(file.folder()).filename();
  int number = 0;
  if (!folder.starts_with(prefix)) return std::nullopt;
  const auto [end, error] = std::from_chars(folder.data() + prefix.size(), folder.data() + folder.size(), number);
  return error == std::errc{} && *end == '\0' ? std::optional(number) : std::nullopt;
}

// Unless it is numbered, the folder or the file is likely to be named after its user.
std::string shown(const File& file, const Findings& findings) {
  if (key_of(file).empty() || file.relative().empty() || (number_of(file) && has_fixed_name(file))) return file.shown();
  const auto earlier = std::distance(findings.users.begin(), findings.users.lower_bound(key_of(file)));
  return fmt::format("{}/{} (number {} in order of name)", file.origin(),
                     has_fixed_name(file) ? "*/" + file.name() : "*.xml", earlier + 1);
}

RecordedUser& user_of(const File& file, Findings& findings) {
  Findings::User& user = findings.users[key_of(file)];
  user.name = has_fixed_name(file) ? fs::path(file.folder()).filename() : fs::path(file.name()).stem();
  user.number = number_of(file);
  return user.recorded;
}

[[noreturn]] void fail(const std::string& name, std::string_view cause) {
  throw io::InputError(fmt::format("{}: {}; copy it again from the test, or remove it", name, cause));
}

sim::Duration seconds_in(pugi::xml_attribute attribute, const std::string& name) {
  const auto value = io::to_number(attribute.value());
  if (!value || *value < 0) fail(name, "a test has no duration in seconds");
  return sim::seconds(*value);
}

std::optional<RecordedStep> robot_step(pugi::xml_node test, const std::string& name) {
  const pugi::xml_node status = test.child("status");
  const std::string_view verdict = status.attribute("status").value();
  if (verdict == "SKIP" || verdict == "NOT RUN" || std::string_view(status.child_value()).starts_with(never_ran))
    return {};
  const auto time = [&](const char* attribute) {
    const auto parsed = parse_date(status.attribute(attribute).value());
    if (!parsed) fail(name, fmt::format("a test has no valid {}", attribute));
    return *parsed;
  };
  const bool version_7 = !status.attribute("elapsed").empty();
  const sim::Time start = time(version_7 ? "start" : "starttime");
  const sim::Duration duration = version_7 ? seconds_in(status.attribute("elapsed"), name) : time("endtime") - start;
  if (duration.value < 0) fail(name, "a test ends before it starts");
  return RecordedStep{test.attribute("name").value(), start, duration, verdict == "PASS"};
}

std::optional<RecordedStep> xunit_step(pugi::xml_node test, const std::string& name) {
  const pugi::xml_node failure = test.child("failure").empty() ? test.child("error") : test.child("failure");
  if (!test.child("skipped").empty() || std::string_view(failure.attribute("message").value()).starts_with(never_ran))
    return {};
  return RecordedStep{test.attribute("name").value(), {}, seconds_in(test.attribute("time"), name), failure.empty()};
}

Outcome read_tests(const File& file, Findings& findings, const char* tests,
                   std::optional<RecordedStep> (*step_of)(pugi::xml_node, const std::string&), const char* taken) {
  if (!findings.claim_users(format) || findings.users.contains(key_of(file))) {
    return passed_over("another file has the same users' steps");
  }
  const std::string name = shown(file, findings);
  std::string text = file.text(name);
  pugi::xml_document document;
  if (const auto result = document.load_buffer_inplace(text.data(), text.size()); !result) {
    fail(name, fmt::format("cut short or not valid XML at byte {}", result.offset));
  }
  std::vector<RecordedStep> steps;
  for (const pugi::xpath_node& test : document.select_nodes(tests)) {
    if (auto step = step_of(test.node(), name)) steps.push_back(std::move(*step));
  }
  if (steps.empty()) return passed_over("no test was run");
  user_of(file, findings).steps = std::move(steps);
  return took(taken);
}

Outcome read_progress(const File& file, Findings& findings) {
  const std::string name = shown(file, findings);
  const io::Node phases = io::parse_yaml(file.text(name), name);
  const auto end_of = [&](const char* phase) {
    const auto time = parse_date(phases[phase].text);
    if (!time && !phases[phase].is_null()) fail(name, fmt::format("{} is not a date in UTC", phase));
    return time;
  };
  const auto launched = end_of("launch_delay");
  const auto finished = end_of("test_execution");
  if (!launched || !findings.claim_users(format)) return passed_over("the user was never launched");
  RecordedUser& user = user_of(file, findings);
  if (user.steps.empty()) {
    findings.warn("some users were launched but left no results; each has one failed step named `no result`");
    user.steps.push_back({"no result", *launched + usual_start_up, {}, false});
  }
  if (user.steps.front().start) return passed_over("the results have exact times");

  sim::Duration in_steps;
  for (const RecordedStep& step : user.steps) in_steps += step.duration;
  const sim::Duration start_up = finished ? (*finished - *launched - in_steps) * start_up_share : usual_start_up;
  // A failed test can spend minutes on its tear-down.
  sim::Time time = *launched + (start_up.value > 0 && start_up < usual_start_up * 3 ? start_up : usual_start_up);
  for (RecordedStep& step : user.steps) {
    step.start = time;
    time += step.duration;
  }
  return took("when each user's steps began, estimated to about a second");
}

bool is_xml_with(const File& file, std::string_view root) {
  return (file.name().ends_with(".xml") || file.head().starts_with("<?xml")) && file.head_has(root);
}

}  // namespace

std::vector<Reader> test_results_readers() {
  return {{"Robot Framework output",
           [](const File& file) { return file.name() == "output.xml" || is_xml_with(file, "<robot"); },
           [](const File& file, Findings& findings) {
             return read_tests(file, findings, "//suite/test", robot_step, "each user's steps, with times read as UTC");
           }},
          {"xunit results",
           [](const File& file) { return file.name() == "xunit_test_result.xml" || is_xml_with(file, "<testsuite"); },
           [](const File& file, Findings& findings) {
             return read_tests(file, findings, "//testcase", xunit_step, "the durations of each user's steps");
           }},
          {"progress times", [](const File& file) { return file.name() == "progress_ts.yaml"; }, read_progress}};
}

}  // namespace analysis::recording
