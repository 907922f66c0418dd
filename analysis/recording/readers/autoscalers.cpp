#include "analysis/recording/reader.hpp"
#include "analysis/recording/times.hpp"
#include "io/csv.hpp"
#include "kubernetes/objects.hpp"

namespace analysis::recording {
namespace {

constexpr const char* kind_of_hpa = "HorizontalPodAutoscaler";

Outcome read_autoscalers(const File& file, Findings& findings) {
  bool any = false;
  kubernetes::visit_objects(file.text(), file.shown(), [&](const io::Node& object) {
    if (object["kind"].text != kind_of_hpa) return;
    findings.recording.autoscalers[object["spec"]["scaleTargetRef"]["name"].text].manifest = io::to_yaml(object);
    any = true;
  });
  return any ? took("each autoscaler's rules") : passed_over("no HorizontalPodAutoscaler");
}

bool holds_replicas(const File& file) { return has_columns(file, {"time", "deployment", "spec_replicas"}); }

// Metric reads name the autoscaler, which may differ from its Deployment.
RecordedAutoscaler* named(const std::string& name, Recording& recording) {
  for (auto& [deployment, autoscaler] : recording.autoscalers) {
    if (io::parse_yaml(autoscaler.manifest, deployment)["metadata"]["name"].text == name) return &autoscaler;
  }
  return nullptr;
}

Outcome read_log(const File& file, Findings& findings) {
  const bool replicas = holds_replicas(file);
  const std::vector<std::string> names{"time", replicas ? "deployment" : "hpa", replicas ? "spec_replicas" : "value"};
  const auto table = io::CsvTable::read(file.text(), file.shown(), names);
  auto& known = findings.recording.autoscalers;
  std::map<std::string, RecordedAutoscaler*> by_name;
  if (replicas) {
    for (auto& [deployment, autoscaler] : known) by_name[deployment] = &autoscaler;
  }
  bool any = false;
  for (const io::CsvTable::Row& row : table.rows()) {
    const std::string& name = row.cells[*table.column(names[1])];
    if (!replicas && !by_name.contains(name)) by_name[name] = named(name, findings.recording);
    RecordedAutoscaler* autoscaler = by_name[name];
    if (autoscaler == nullptr) continue;
    auto& entries = replicas ? autoscaler->replicas : autoscaler->reads;
    const RecordedAutoscaler::Entry entry{time_in(table, row, *table.column("time")),
                                          table.number(row, *table.column(names[2]))};
    if (!entries.empty() && entry.at < entries.back().at)
      table.fail(row, *table.column("time"), "goes back; sort the rows by time");
    if (!replicas || entries.empty() || entries.back().value != entry.value) entries.push_back(entry);
    any = true;
  }
  if (!any) return passed_over("no manifest of these autoscalers; add `kubectl get hpa -o json`");
  return took(replicas ? "each change of a Deployment's replicas" : "the values that each autoscaler read");
}

}  // namespace

std::vector<Reader> autoscalers_readers() {
  return {
      {"autoscaler manifests",
       [](const File& file) {
         return file.name().starts_with("hpa") && file.head_has(kind_of_hpa) && file.head_has("autoscaling/v");
       },
       read_autoscalers},
      {"autoscaler logs",
       [](const File& file) { return holds_replicas(file) || has_columns(file, {"time", "hpa", "value"}); }, read_log}};
}

}  // namespace analysis::recording
