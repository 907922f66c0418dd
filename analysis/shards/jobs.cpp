#include <algorithm>
#include <filesystem>

#include <fmt/core.h>
#include <kainjow/mustache.hpp>
#include <yaml-cpp/binary.h>
#include <yaml-cpp/emitter.h>

#include "analysis/saved/stored.hpp"
#include "analysis/shards/identity.hpp"
#include "analysis/shards/shard.hpp"
#include "io/document.hpp"
#include "io/embedded.hpp"
#include "io/error.hpp"
#include "io/render.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

namespace fs = std::filesystem;
using kainjow::mustache::list;
using kainjow::mustache::object;

std::string render(const std::string& name, const ShardedJob& job, object values) {
  values.insert(
      {{"shards", std::to_string(job.shards)}, {"cpus", std::to_string(job.cpus)}, {"version", io::version()}});
  return io::render("jobs/" + name, values);
}

void require_files(const ShardedJob& job) {
  for (const auto& [path, bytes] : job.files) {
    const fs::path normal = fs::path(path).lexically_normal();
    if (!fs::is_regular_file(path) || normal == "/dev/stdin" || normal.parent_path() == "/dev/fd")
      throw io::InputError(fmt::format("{}: is a stream, which the shards cannot read again; save it to a file", path));
  }
}

// In double quotes and in ASCII, so that no reader of YAML takes it for a number, a flag or a line break.
std::string yaml_text(const std::string& text) {
  YAML::Emitter out;
  out << YAML::EscapeNonAscii << YAML::DoubleQuoted << text;
  if (io::parse_yaml(out.c_str(), "manifest").text != text)
    throw io::InputError(fmt::format("{}: is not UTF-8, so a manifest cannot hold it", text));
  return out.c_str();
}

// The kubelet expands $(NAME) in a container's arguments, and turns $$ into $.
std::string container_argument(const std::string& word) {
  std::string escaped;
  for (const char c : word) escaped.append(c == '$' ? 2 : 1, c);
  return yaml_text(escaped);
}

// Deep enough that no relative path leads out of /inputs.
fs::path working_folder(const ShardedJob& job) {
  std::ptrdiff_t depth = 0;
  for (const auto& [path, bytes] : job.files) depth = std::max(depth, std::ranges::count(fs::path(path), ".."));
  fs::path folder = "/inputs";
  while (depth-- > 0) folder /= "below";
  return folder;
}

// Each file goes where the sweep's own arguments and scenario look for it.
list mounted_files(const ShardedJob& job, const fs::path& folder, std::vector<std::string>& warnings) {
  std::map<std::string, std::string_view> contents;  // by place in the container
  for (const auto& [path, bytes] : job.files) {
    const std::string place = (folder / path).lexically_normal();
    if (place.find(':') != std::string::npos)
      throw io::InputError(fmt::format("{}: a container cannot mount a path with a colon; rename it", path));
    if (contents.emplace(place, bytes).first->second != bytes)
      throw io::InputError(fmt::format("{}: leads through a link and then `..`; give its real path", path));
  }
  std::vector<std::pair<std::string, std::string_view>> smallest_first(contents.begin(), contents.end());
  std::ranges::stable_sort(smallest_first, {}, [](const auto& file) { return file.second.size(); });
  size_t room = size_t{1} << 20;  // of a ConfigMap
  list files;
  for (const auto& [place, bytes] : smallest_first) {
    if (bytes.size() > room) {
      warnings.push_back(fmt::format(
          "{} is not in the manifest, since a ConfigMap holds 1 MiB in all; put it in the image at that path", place));
      continue;
    }
    room -= bytes.size();
    const std::string base64 = YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    files.emplace_back(
        object{{"key", fmt::format("file-{}", files.size() + 1)}, {"place", yaml_text(place)}, {"base64", base64}});
  }
  return files;
}

}  // namespace

std::string slurm_script(const ShardedJob& job, const std::string& out) {
  require_files(job);
  return render("slurm.sh", job,
                {{"program", io::shell_words({fs::read_symlink("/proc/self/exe")})},
                 {"folder", io::shell_words({fs::current_path()})},
                 {"out", io::shell_words({out})},
                 {"arguments", io::shell_words(job.arguments)}});
}

std::string kubernetes_manifest(const ShardedJob& job, const std::string& image, std::vector<std::string>& warnings) {
  require_files(job);
  const fs::path folder = working_folder(job);
  const list files = mounted_files(job, folder, warnings);
  list arguments;
  for (const std::string& word : job.arguments) arguments.emplace_back(container_argument(word));
  const std::string unique = fingerprint(fmt::format("{} {} {} {}", job.digest, job.shards, job.cpus, image));
  return render("kubernetes.yaml", job,
                {{"name", "spawncast-" + unique.substr(8)},
                 {"image", yaml_text(image)},
                 {"folder", folder.string()},
                 {"arguments", arguments},
                 {"has_files", !files.empty()},
                 {"files", files}});
}

}  // namespace analysis
