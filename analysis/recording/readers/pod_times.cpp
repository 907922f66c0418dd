#include <fmt/core.h>

#include "analysis/recording/reader.hpp"
#include "analysis/recording/times.hpp"
#include "io/csv.hpp"
#include "io/error.hpp"
#include "kubernetes/pod_names.hpp"

namespace analysis::recording {
namespace {

Outcome read_pod_times(const File& file, Findings& findings) {
  const std::string text = file.text();
  const auto table = io::CsvTable::read(text, file.shown(), {"pod", "created", "bound", "ready"});
  // Empty cells are how a pod that never started looks, so only the line's end can show that a row is whole.
  if (!text.ends_with('\n') && !table.rows().empty() && table.rows().back().cells.back().empty()) {
    throw io::InputError(fmt::format("{}: the last row is cut short; copy the file again", file.shown()));
  }
  bool any = false;
  for (const io::CsvTable::Row& row : table.rows()) {
    const auto time = [&](const char* name) {
      const size_t column = *table.column(name);
      return row.cells[column].empty() ? std::nullopt : std::optional(time_in(table, row, column));
    };
    const std::string& pod = row.cells[*table.column("pod")];
    if (pod.empty() || pod.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-") != std::string::npos) {
      table.fail(row, *table.column("pod"), "not the name of a pod; remove totals and notes");
    }
    if (kubernetes::deployment_of(pod)) continue;
    const auto scheduled = time("bound");
    // Creation and binding are seen through separate watches, so either may come first.
    const auto created = time("created") ? time("created") : scheduled;
    if (!created) table.fail(row, *table.column("created"), "is empty; it needs a time");
    findings.pods[pod] = {kubernetes::owner_of(pod),
                          true,
                          {.created = std::min(*created, scheduled.value_or(*created)),
                           .scheduled = scheduled,
                           .ready = time("ready"),
                           .resolution = sim::seconds(0.001)}};
    any = findings.exact_pods = true;
  }
  return any ? took("when each pod was created, scheduled and ready") : passed_over("no user's pod");
}

bool is_pod_times(const File& file) {
  return file.name() == "pod_times.csv" || has_columns(file, {"pod", "created", "bound", "ready"});
}

}  // namespace

std::vector<Reader> pod_times_readers() { return {{"table of pod times", is_pod_times, read_pod_times}}; }

}  // namespace analysis::recording
