#pragma once

#include <map>
#include <string>
#include <vector>

// What a batch system needs to run the shards of a sweep. The texts are in configs/jobs.
namespace analysis {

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
