#include <fmt/core.h>

#include "analysis/deploy/deploy.hpp"
#include "cli/options.hpp"
#include "cli/output_folder.hpp"
#include "io/error.hpp"
#include "io/file.hpp"

namespace cli {
namespace {

struct SizeArguments : Simulation {
  std::vector<std::string> users;
  std::string budget;
  bool thorough = false;
  std::string file;
  std::string folder;
};

// By name.
std::map<std::string, std::string> design_files(const analysis::Study& study, const analysis::AdviceResult& result) {
  std::map<std::string, std::string> files;
  for (size_t i = 0; i < result.sizes.designs.size(); ++i) {
    const analysis::Sized& sized = result.sizes.designs[i];
    const analysis::Advice* advice = result.advice.empty() ? nullptr : &result.advice[i];
    if (!sized.feasible) continue;
    const std::string stem = "users-" + std::to_string(advice == nullptr ? sized.load.users : advice->team);
    files[stem + ".yaml"] = overlay_file(result.sizes, sized);
    models::Names others;
    for (const analysis::Setting& setting : sized.settings) {
      const bool in_files = setting.key.starts_with("cluster.pools.") || setting.key.starts_with("autoscaling.") ||
                            (!sized.helm_values.empty() && setting.key.starts_with("platform."));
      if (!in_files)
        others.push_back(
            fmt::format("{} to {}{}", setting.key, setting.to, setting.native.empty() ? "" : ": " + setting.native));
    }
    std::ranges::copy(sized.notes, std::back_inserter(others));
    const std::string summary =
        fmt::format("For {}, with the control plane {}:", sized.load.text(), sized.design.control_plane);
    for (const auto& [name, text] : deployment_files(study_under(study, sized), stem, summary, others))
      files[fmt::format("{}.{}", stem, name)] = text;
    if (advice == nullptr) continue;
    for (const analysis::Option& option : advice->options) {
      std::string name = option.name;
      std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
      if (option.meets) files[fmt::format("{}-{}.yaml", stem, name)] = overlay_file(result.sizes, *advice, option);
    }
  }
  return files;
}

void write_design(const analysis::AdviceResult& result, const std::string& path) {
  const auto planned = std::ranges::find(result.advice, true, &analysis::Advice::planned);
  const analysis::Sized& sized = result.sizes.designs[planned - result.advice.begin()];
  if (!sized.feasible) return warn(path + " is not written, because no design meets the objectives");
  io::write_file(path, overlay_file(result.sizes, sized));
}

ExitStatus size(const SizeArguments& arguments, const Command& command) {
  analysis::SizeRequest request{.thorough = arguments.thorough || !arguments.output.report.empty()};
  for (const std::string& text : comma_separated(arguments.users))
    request.users.push_back(analysis::parse_head_count(text, "--users"));
  if (!arguments.budget.empty()) request.budget = analysis::Budget::parse(arguments.budget);
  if (!arguments.file.empty() && request.users.size() > 1)
    throw io::InputError("-o holds one design; for several head counts use --out FOLDER");
  const analysis::RunOptions& options = arguments.run;
  const analysis::Study study = arguments.scenario.load();
  arguments.output.check(arguments.file);
  std::optional<OutputFolder> folder;
  if (!arguments.folder.empty()) folder.emplace(arguments.folder, "size");
  const analysis::AdviceResult result = wants_advice(study, request)
                                            ? advise(study, request, options)
                                            : analysis::AdviceResult{size(study, request, options)};
  if (folder) folder->replace(design_files(study, result));
  if (!arguments.file.empty()) write_design(result, arguments.file);
  analysis::Reproduction reproduction{command.line()};
  if (request.thorough && !arguments.thorough) reproduction.command_line += " --thorough";  // --report implied it
  arguments.output.deliver(result, reproduction);
  return result.sizes.feasible() ? fine : objective_missed;
}

}  // namespace

void define_size(Command& command) {
  const auto arguments = std::make_shared<SizeArguments>();
  command.describe("Find the cheapest cluster that meets the objectives, with a node to spare.",
                   "spawncast size jupyterhub-class -o design.yaml");
  arguments->add_to(command);
  command.option("--users", arguments->users, "A,B,C: head counts to size for, each in the scenario's arrival window");
  command.option("--budget", arguments->budget,
                 "Instead, the most users that US dollars pay for: 40 a run, or 2500/month");
  command.flag("--thorough", arguments->thorough,
               "Also find each design's ceilings and the assumptions that could sink it");
  command.option("-o", arguments->file, "Write the design here, as an overlay for -f");
  command
      .option("--out", arguments->folder,
              "A folder for users-N.yaml, an overlay for each head count, and the files that apply it")
      .incidental();
  command.action = [arguments, &command] { return size(*arguments, command); };
}

}  // namespace cli
