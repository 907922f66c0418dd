#include <filesystem>

#include <fmt/core.h>

#include "analysis/shards/shard.hpp"
#include "cli/options.hpp"
#include "cli/output_folder.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/text.hpp"

namespace cli {
namespace {

// Not the empty text, so that an unset variable in `--shard "$PART"` is an error rather than the whole sweep.
constexpr std::string_view every_shard = "all";

struct SweepArguments : Simulation {
  std::vector<std::string> axes;
  std::vector<std::string> metrics;
  std::string out;
  std::string shard{every_shard};
  std::string emit;
  int shards = 0;
  int cpus = 1;
  std::string image;

  bool sharded() const { return shard != every_shard; }
};

void check(const SweepArguments& given) {
  const auto refuse_if = [](bool wrong, const char* text) {
    if (wrong) throw io::InputError(text);
  };
  const bool emits = !given.emit.empty();
  const bool kubernetes = given.emit == "kubernetes";
  const bool formats = given.output.format != "table" && (emits || given.output.format != "json");
  refuse_if(emits && given.sharded(), "--shard: is for one shard, and --emit is for all; give --shards N instead");
  refuse_if((emits || given.sharded()) && (formats || !given.output.report.empty()),
            "--format and --report are for the whole sweep; give them to `spawncast merge`");
  refuse_if(!emits && (given.shards != 0 || given.cpus != 1),
            "--shards and --cpus go with --emit; to run one shard here, give --shard I/N");
  refuse_if(emits && given.shards == 0, "--emit: needs --shards N, the number of tasks or pods");
  refuse_if(given.emit == "slurm" && given.out.empty(), "--emit slurm: needs --out, a folder that every node sees");
  refuse_if(kubernetes && !given.out.empty(), "--out: is not used by --emit kubernetes, whose shards go to a volume");
  refuse_if(kubernetes && given.image.empty(), "--emit kubernetes: needs --image, an image that holds spawncast");
  refuse_if(!kubernetes && !given.image.empty(), "--image: goes with --emit kubernetes");
}

using Files = std::map<std::string, std::string>;

// Checking every point reads every file that the sweep depends on.
analysis::Sweep plan(const SweepArguments& given, Files& files) {
  const io::ReadLog log([&](const std::string& path, std::string_view bytes) { files.emplace(path, bytes); });
  const analysis::Study study = given.scenario.load();
  std::vector<analysis::Axis> axes;
  axes.reserve(given.axes.size());
  for (const std::string& text : given.axes) axes.push_back(analysis::Axis::parse(text, study));
  return {study, axes, given.run, comma_separated(given.metrics)};
}

void emit(const SweepArguments& given, const analysis::Sweep& sweep, const analysis::ShardedJob& job) {
  if (job.shards > sweep.size()) {
    throw io::InputError(fmt::format("--shards {}: the sweep has only {}; ask for no more shards than that", job.shards,
                                     io::counted(sweep.size(), "point")));
  }
  std::vector<std::string> warnings;
  print(given.emit == "slurm" ? slurm_script(job, given.out) : kubernetes_manifest(job, given.image, warnings));
  for (const std::string& warning : warnings) warn(warning);
}

void run(const SweepArguments& given, const analysis::Sweep& sweep, const analysis::SweepIdentity& identity,
         const std::string& command_line) {
  const auto number = given.sharded() ? analysis::ShardNumber::parse(given.shard) : analysis::ShardNumber();
  const std::filesystem::path out = given.out;
  std::optional<analysis::SweepFolder> folder;
  given.output.check();
  if (!out.empty()) {
    const OutputFolder checked(out, "sweep", {given.sharded() ? number.file_name() : "result.json"});
    folder.emplace(out, identity);
  }
  auto points = run_shard(sweep, number, folder, tell);
  if (!given.sharded()) {
    const analysis::SweepResult result = assemble(sweep.outline(), std::move(points));
    if (result.warnings.size() > sweep.outline().warnings.size()) warn(result.warnings.back());
    const analysis::Reproduction reproduction{command_line};
    if (folder) io::write_file(out / "result.json", reproduction.added_to(json_text(result)));
    return given.output.deliver(result, reproduction);
  }
  const std::string text = analysis::shard_text({number, identity, command_line, sweep.outline(), std::move(points)});
  if (folder) {
    io::write_file(out / number.file_name(), text);
  } else {
    print(text);
  }
}

}  // namespace

void define_sweep(Command& command) {
  const auto arguments = std::make_shared<SweepArguments>();
  command.describe(
      "Run a scenario for every combination of some values, with the same users in each.",
      "spawncast sweep openshift-ai-300 --vary users=100..300:100 --vary platform.poll_interval=5s,30s\n"
      "  spawncast sweep openshift-ai-300 --vary users=100..800:100 --shard 2/4 --out shards\n"
      "  spawncast sweep openshift-ai-300 --vary users=100..800:100 --emit slurm --shards 4 --out shards > sweep.sh");
  arguments->add_to(command, true);
  command
      .option("--vary", arguments->axes,
              "KEY=A,B,C or KEY=FROM..TO:STEP; the key `users` is the head count, in a fixed arrival window. At most " +
                  std::to_string(analysis::most_sweep_points) + " points in all")
      .required();
  command.option("--metrics", arguments->metrics, "A,B: the table's columns; JSON and CSV have every metric");
  command.option("--out", arguments->out, "A folder that keeps each finished point; the same command resumes from it")
      .incidental();
  command.option("--shard", arguments->shard, "I/N: run share I of N, counted from 1, for `spawncast merge`")
      .incidental();
  command.option("--emit", arguments->emit, "Simulate nothing; print an array script or a Job that runs the shards")
      .one_of({"slurm", "kubernetes"})
      .incidental();
  command.option("--shards", arguments->shards, "With --emit: how many")
      .between(1, analysis::most_sweep_points)
      .incidental();
  command.option("--cpus", arguments->cpus, "With --emit: the cores of each shard").between(1, 512).incidental();
  command.option("--image", arguments->image, "With --emit kubernetes: an image that holds spawncast").incidental();
  command.action = [arguments, &command] {
    const SweepArguments& given = *arguments;
    check(given);
    // Defaults may have changed since the folder's sweep was begun.
    const double count = io::to_number(analysis::SweepFolder::option_in(given.out, "--replications")).value_or(0);
    if (given.run.until_decided && count >= 1 && count <= 10000) arguments->run.replications = static_cast<int>(count);
    const std::string shown = analysis::SweepFolder::option_in(given.out, "--metrics");
    if (given.metrics.empty() && !shown.empty()) arguments->metrics = {shown};
    Files files;
    const analysis::Sweep sweep = plan(given, files);
    const auto identity =
        analysis::SweepIdentity::of(sweep.outline(), given.scenario.overlays, given.scenario.assignments, files);
    if (given.emit.empty()) {
      files.clear();
      run(given, sweep, identity, command.line());
    } else {
      emit(given, sweep, {command.words(), files, identity.digest(), static_cast<size_t>(given.shards), given.cpus});
    }
    return fine;
  };
}

}  // namespace cli
