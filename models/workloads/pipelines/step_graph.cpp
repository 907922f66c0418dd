#include "models/workloads/pipelines/step_graph.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "io/error.hpp"
#include "io/text.hpp"
#include "parameters/manifest.hpp"

namespace models {
namespace {

using kubernetes::Setting;
using Ends = std::vector<size_t>;  // the steps that whatever comes next must wait for

void merge(Ends& ends, const Ends& more) {
  ends.insert(ends.end(), more.begin(), more.end());
  std::ranges::sort(ends);
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
}

// What the two formats share: tasks that depend on each other, may loop, and are a pod or another graph.
class GraphReader {
 public:
  virtual ~GraphReader() = default;
  StepGraph graph;

 protected:
  virtual std::string name_of(const io::Node& task) const = 0;
  virtual Names needs_of(const io::Node& task) const = 0;
  virtual size_t copies_of(const io::Node& task) const = 0;
  virtual Ends add_body(const io::Node& task, const std::string& name, const Ends& after) = 0;

  Ends add_step(GraphStep step) {
    graph.steps.push_back(std::move(step));
    return {graph.steps.size() - 1};
  }

  Ends add_tasks(const io::Node& tasks, const std::string& parent, const Ends& after) {
    if (std::ranges::count(parent, '/') > 20)
      refuse(tasks, "the graph calls itself, so its size is not known; write its steps in the scenario");
    Names names;
    std::vector<Names> needs;
    for (const io::Node& task : tasks.children) {
      names.push_back(name_of(task));
      needs.push_back(needs_of(task));
    }
    std::vector<Ends> ends(names.size());
    Ends all;
    for (const size_t i : dependency_order(names, needs)) {
      const io::Node& task = tasks.children[i];
      Ends before = needs[i].empty() ? after : Ends{};
      for (const std::string& name : needs[i]) merge(before, ends[index_of(name, names)]);
      for (size_t copy = copies_of(task); copy > 0; --copy) {
        if (++visited_ > 2 * most_steps || graph.steps.size() >= most_steps)
          refuse(task, fmt::format("the graph has more than {} steps; shorten its loops", most_steps));
        merge(ends[i], add_body(task, parent.empty() ? names[i] : parent + '/' + names[i], before));
      }
      if (ends[i].empty()) ends[i] = before;
      merge(all, ends[i]);
    }
    return all.empty() ? after : all;
  }

  [[noreturn]] static void refuse_open_loop(const io::Node& loop) {
    refuse(loop, "this loop's length is only known when it runs; replace it with a fixed list of a typical length");
  }

  static size_t length_of_json_list(const io::Node& text) {
    try {
      const io::Node list = io::parse_yaml(text.text, text.key);
      if (list.is_list()) return list.children.size();
    } catch (const io::InputError&) {
      refuse_open_loop(text);
    }
    refuse_open_loop(text);
  }

  template <class Quantity>
  static void read_amount(const io::Node& node, std::optional<Quantity>& target, double factor = 1) {
    if (!node.is_null()) target = Quantity{kubernetes::quantity_of(node) * factor};
  }

 private:
  size_t visited_ = 0;
};

class ArgoReader final : public GraphReader {
 public:
  explicit ArgoReader(const io::Node& spec) : spec_(spec) {
    if (!spec["parallelism"].is_null()) graph.parallelism = whole_number_of(spec["parallelism"], 1, 1'000'000);
    const Ends ends = add_template(find(required(spec, "entrypoint")), "", {});
    if (!spec["onExit"].is_null()) add_template(find(spec["onExit"]), spec["onExit"].text, ends);
  }

 private:
  std::string name_of(const io::Node& task) const override { return required(task, "name").text; }

  // Every task that a `depends` expression mentions is waited for.
  Names needs_of(const io::Node& task) const override {
    Names needs = parse_names(task["dependencies"]);
    std::string expression = task["depends"].text;
    std::ranges::replace_if(
        expression, [](char c) { return std::string_view("&|!()\n").find(c) != std::string_view::npos; }, ' ');
    for (const std::string& term : io::split(expression, ' ')) {
      if (!term.empty()) needs.push_back(term.substr(0, term.find('.')));
    }
    return needs;
  }

  size_t copies_of(const io::Node& task) const override {
    if (!task["withParam"].is_null()) return length_of_json_list(task["withParam"]);
    if (!task["withItems"].is_null()) return task["withItems"].children.size();
    const io::Node& sequence = task["withSequence"];
    if (sequence.is_null()) return 1;
    const auto number = [](const io::Node& node) { return node.is_null() ? 0 : whole_number_of(node, 0, 1'000'000); };
    if (!sequence["count"].is_null()) return number(sequence["count"]);
    return std::abs(number(required(sequence, "end")) - number(sequence["start"])) + 1;
  }

  Ends add_body(const io::Node& task, const std::string& name, const Ends& after) override {
    if (!task["templateRef"].is_null())
      refuse(task, "templateRef points outside this workflow; copy that template into its templates");
    return add_template(task["inline"].is_null() ? find(required(task, "template")) : task["inline"], name, after);
  }

  const io::Node& find(const io::Node& name) const {
    Names names;
    for (const io::Node& candidate : spec_["templates"].children) {
      if (candidate["name"].text == name.text) return candidate;
      names.push_back(candidate["name"].text);
    }
    refuse(name, fmt::format("there is no template {}; {}", name.text, io::suggest(name.text, names)));
  }

  Ends add_template(const io::Node& body, const std::string& name, Ends after) {
    if (!body["dag"].is_null()) return add_tasks(body["dag"]["tasks"], name, after);
    for (const io::Node& group : body["steps"].children) after = add_tasks(group, name, after);
    if (!body["steps"].is_null()) return after;
    const io::Node& container = body["container"].is_null() ? body["script"] : body["container"];
    if (container.is_null() && body["resource"].is_null())
      refuse(body, "only container, script, resource, dag and steps templates are modelled; replace this one");
    GraphStep step{name.empty() ? body["name"].text : name, std::move(after), false, container["image"].text};
    step.resources = kubernetes::read_resources(Setting(container["resources"]));
    // Argo's addSchedulingConstraints: a template's selector or tolerations replace the workflow's.
    const auto effective = [&](const char* key) { return Setting((body[key].children.empty() ? spec_ : body)[key]); };
    step.constraints.selector = kubernetes::read_labels(effective("nodeSelector"));
    step.constraints.add_tolerations(effective("tolerations"));
    for (const io::Node* level : {&spec_, &body}) {
      if (const io::Node& limit = (*level)["retryStrategy"]["limit"]; !limit.is_null())
        step.retries = whole_number_of(limit, 0, 100);
    }
    return add_step(std::move(step));
  }

  const io::Node& spec_;
};

class CompiledReader final : public GraphReader {
 public:
  CompiledReader(const io::Node& spec, const io::Node& platform) : spec_(spec), platform_(platform) {
    graph.has_drivers = true;
    add_tasks(required(required(spec["root"], "dag"), "tasks"), "", {});
  }

 private:
  std::string name_of(const io::Node& task) const override { return task.key; }
  Names needs_of(const io::Node& task) const override { return parse_names(task["dependentTasks"]); }

  size_t copies_of(const io::Node& task) const override {
    if (!task["artifactIterator"].is_null()) refuse_open_loop(task["artifactIterator"]);
    const io::Node& loop = task["parameterIterator"];
    if (loop.is_null()) return 1;
    if (loop["items"]["raw"].is_null()) refuse_open_loop(loop);
    return length_of_json_list(loop["items"]["raw"]);
  }

  Ends add_body(const io::Node& task, const std::string& name, const Ends& after) override {
    const io::Node& component =
        required(required(spec_, "components"), required(required(task, "componentRef"), "name").text.c_str());
    if (!component["dag"].is_null()) return add_tasks(component["dag"]["tasks"], name, add_step({name, after, true}));
    const std::string& label = required(component, "executorLabel").text;
    const io::Node& container =
        required(required(required(spec_, "deploymentSpec"), "executors"), label.c_str())["container"];
    // An importer is one small pod, with no driver before it.
    GraphStep step{name, after, container.is_null(), container["image"].text};
    const io::Node& resources = container["resources"];
    constexpr double gigabyte = 1e9;  // the unit of the older, numeric fields
    read_amount(resources["cpuRequest"], step.resources.cpu_request);
    read_amount(resources["cpuLimit"], step.resources.cpu_limit);
    read_amount(resources["memoryRequest"], step.resources.memory_request, gigabyte);
    read_amount(resources["memoryLimit"], step.resources.memory_limit, gigabyte);
    read_amount(resources["resourceCpuRequest"], step.resources.cpu_request);
    read_amount(resources["resourceCpuLimit"], step.resources.cpu_limit);
    read_amount(resources["resourceMemoryRequest"], step.resources.memory_request);
    read_amount(resources["resourceMemoryLimit"], step.resources.memory_limit);
    for (const char* key : {"count", "resourceCount"}) {
      if (const io::Node& gpus = resources["accelerator"][key]; !gpus.is_null())
        step.resources.gpus = whole_number_of(gpus, 0, 64);
    }
    if (const io::Node& limit = task["retryPolicy"]["maxRetryCount"]; !limit.is_null())
      step.retries = whole_number_of(limit, 0, 100);
    const io::Node& extras = platform_["platforms"]["kubernetes"]["deploymentSpec"]["executors"][label];
    step.constraints.selector = kubernetes::read_labels(Setting(extras["nodeSelector"]["labels"]));
    step.constraints.add_tolerations(Setting(extras["tolerations"]));
    return add_step(std::move(step));
  }

  const io::Node& spec_;
  const io::Node& platform_;
};

}  // namespace

std::vector<size_t> dependency_order(const Names& names, const std::vector<Names>& after) {
  if (names.size() > most_steps) throw ValueError(fmt::format("has more than {} steps; use fewer", most_steps));
  enum class Mark { unseen, open, done };
  std::vector<Mark> marks(names.size());
  std::vector<size_t> order;
  const std::function<void(size_t)> visit = [&](size_t step) {
    if (marks[step] == Mark::open)
      throw ValueError(fmt::format("{} comes after itself; remove a dependency of the cycle", names[step]));
    if (marks[step] == Mark::done) return;
    marks[step] = Mark::open;
    for (const std::string& name : after[step]) visit(index_of(name, names));
    marks[step] = Mark::done;
    order.push_back(step);
  };
  for (size_t step = 0; step < names.size(); ++step) visit(step);
  return order;
}

std::vector<GraphStep> with_drivers(const std::vector<GraphStep>& steps) {
  std::vector<GraphStep> all{{.name = "root", .driver = true}};
  std::vector<size_t> moved_to;
  for (GraphStep step : steps) {
    for (size_t& earlier : step.after) earlier = moved_to[earlier];
    if (step.after.empty()) step.after = {0};
    if (!step.driver) {
      all.push_back({step.name, step.after, true});
      step.after = {all.size() - 1};
    }
    moved_to.push_back(all.size());
    all.push_back(std::move(step));
  }
  return all;
}

StepGraph read_step_graph(const std::vector<io::Node>& documents) {
  for (const io::Node& document : documents) {
    const io::Node& spec = document["spec"];
    for (const io::Node* argo : {&document, &spec, &spec["workflowSpec"]}) {
      if (!(*argo)["templates"].is_null()) return ArgoReader(*argo).graph;
    }
    if (!document["root"].is_null()) return CompiledReader(document, documents.back()).graph;
    if (!spec["pipelineSpec"].is_null()) return CompiledReader(spec["pipelineSpec"], spec["platformSpec"]).graph;
  }
  throw ValueError(
      "is neither an Argo Workflow, with templates, nor a compiled pipeline, with root.dag; give one of those");
}

}  // namespace models
