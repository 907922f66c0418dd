#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/experiments/sweep.hpp"
#include "analysis/shards/identity.hpp"

namespace analysis {

// The I/N of --shard.
struct ShardNumber {
  size_t index = 1;  // from 1
  size_t count = 1;

  // Throws io::InputError.
  static ShardNumber parse(const std::string& text);
  std::string file_name() const;  // shard-2-of-8.json
};

// Some of a sweep's points, with all that is needed to show the whole sweep once the others are there.
struct Shard {
  ShardNumber number;
  SweepIdentity identity;
  std::string command_line;  // of the whole sweep
  SweepResult outline;
  std::vector<SweepPoint> points;
};

// The files of a folder that are named as shards are, sorted.
std::vector<std::string> shard_files_in(const std::string& folder);

// The stored forms of shards and of a sweep's progress: JSON with a format, the program's version and a checksum.
// Each reader throws io::InputError, naming the path, unless the file is whole and unchanged.
inline constexpr int shard_format = 1;

std::string shard_text(const Shard& shard);
Shard read_shard(const std::string& path);

std::string identity_text(const SweepIdentity& identity);
SweepIdentity read_identity(const std::string& path);

std::string point_text(const SweepPoint& point, const SweepIdentity& sweep);
// Also throws if the file holds any other point than this one of this sweep.
SweepPoint read_point(const std::string& path, size_t index, const SweepIdentity& sweep);

struct Merged {
  SweepResult result;
  std::string command_line;  // that gives the same result on one machine
};

// Each path is a shard's file or a folder of them. Throws io::InputError, naming every shard that is missing, repeated,
// damaged, or of another sweep than most of them are.
Merged merge(const std::vector<std::string>& paths);

// Where a sweep keeps each point as it finishes. Several shards may use one folder at the same time.
class SweepFolder {
 public:
  // Creates it. Throws io::InputError, and changes nothing, if it holds another sweep.
  SweepFolder(std::string path, SweepIdentity identity);
  // The option that the sweep in this folder was begun with; empty if it holds none.
  static std::string option_in(const std::string& path, const std::string& option);

  // Of these points, those that were finished before. One whose file is unusable is left out, with a warning.
  std::vector<SweepPoint> finished(const std::vector<size_t>& indices, std::vector<std::string>& warnings) const;
  void keep(const SweepPoint& point) const;

 private:
  std::string path_of(size_t index) const;

  std::string path_;
  SweepIdentity identity_;
};

// The points of the shard, by index. With a folder, only those that it lacks are simulated, and they are kept there.
// `tell` is given warnings and how much is left to do.
std::vector<SweepPoint> run_shard(const Sweep& sweep, ShardNumber number, const std::optional<SweepFolder>& folder,
                                  const std::function<void(const std::string&)>& tell);

// What a batch system needs to run the shards of a sweep. The texts are in configs/jobs.
struct ShardedJob {
  std::vector<std::string> arguments;        // of the whole sweep, from `sweep` on
  std::map<std::string, std::string> files;  // that it reads: the contents by path
  std::string digest;                        // of its identity
  size_t shards = 1;
  int cpus = 1;  // of each shard
};

// For sbatch. Each task runs this very program in the current folder, and writes to `out`.
// Throws io::InputError if an input is a pipe, which the tasks could not read again.
std::string slurm_script(const ShardedJob& job, const std::string& out);

// An Indexed Job, its input files, a volume for its shards and a pod to merge them in. Files that do not fit in a
// ConfigMap are left out, each with a warning. Throws io::InputError for text or paths that Kubernetes cannot carry.
std::string kubernetes_manifest(const ShardedJob& job, const std::string& image, std::vector<std::string>& warnings);

}  // namespace analysis
