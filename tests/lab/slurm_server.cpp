#include "tests/lab/slurm_server.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include "io/text.hpp"

namespace test {
namespace {

namespace fs = std::filesystem;

// The `usr` of the packages, whether they are installed or only unpacked.
fs::path prefix() {
  const std::string folder = folder_on_path("slurmstepd-wlm");
  if (folder.empty()) throw std::runtime_error("Slurm is not on PATH; run these tests with ./setup test-lab");
  return fs::canonical(folder).parent_path();
}

std::string plugin_folder() {
  for (const fs::path& architecture : fs::directory_iterator(prefix() / "lib")) {
    if (fs::exists(architecture / "slurm-wlm/libslurmfull.so")) return architecture / "slurm-wlm";
  }
  throw std::runtime_error("Slurm's plugins are not under " + prefix().string());
}

std::string node_name(int number) { return number == 1 ? "node" : fmt::format("node{}", number); }

std::string slurm_conf(const Slurm::Config& config, const Scratch& scratch) {
  const std::vector<int> ports = free_ports(1 + config.nodes);
  const std::string user = getpwuid(getuid())->pw_name;
  std::vector<std::string> lines{"ClusterName=lab",
                                 "SlurmctldHost=localhost(127.0.0.1)",
                                 fmt::format("SlurmctldPort={}", ports[0]),
                                 fmt::format("SlurmdPort={}", ports[1]),
                                 "SlurmUser=" + user,
                                 "SlurmdUser=" + user,
                                 "AuthInfo=socket=" + scratch.path("munge.socket"),
                                 "PluginDir=" + plugin_folder(),
                                 "StateSaveLocation=" + scratch.path("state"),
                                 "SlurmdSpoolDir=" + scratch.path("spool/%n"),
                                 "SlurmctldPidFile=" + scratch.path("slurmctld.pid"),
                                 "SlurmdPidFile=" + scratch.path("slurmd-%n.pid"),
                                 "SlurmdParameters=config_overrides",
                                 "ProctrackType=proctrack/linuxproc",
                                 "TaskPlugin=task/none",
                                 "MpiDefault=none",
                                 "MailProg=/bin/true",
                                 "SelectType=select/cons_tres",
                                 "SelectTypeParameters=CR_Core_Memory",
                                 "DefMemPerCPU=1",
                                 "SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=1"};
  for (const std::string& setting : config.settings) {
    std::erase_if(
        lines, [&](const std::string& line) { return line.starts_with(setting.substr(0, setting.find('=')) + '='); });
  }
  lines.insert(lines.end(), config.settings.begin(), config.settings.end());
  lines.emplace_back("CommunicationParameters=NoCtldInAddrAny,NoInAddrAny");
  for (int number = 1; number <= config.nodes; ++number) {
    lines.push_back(fmt::format("NodeName={} NodeHostname=localhost NodeAddr=127.0.0.1 Port={} CPUs={} RealMemory={}",
                                node_name(number), ports[number], config.cpus, config.memory_mib));
  }
  for (const std::string& partition : config.partitions)
    lines.push_back("PartitionName=" + partition + (contains(partition, " Nodes=") ? "" : " Nodes=ALL"));
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace

Slurm::Slurm(const Config& config) {
  scratch_.write("slurm.conf", slurm_conf(config, scratch_));
  scratch_.write("hosts", "127.0.0.1 localhost\n");
  scratch_.write("cgroup.conf", "CgroupPlugin=cgroup/v1\n");  // v2 would ask systemd for a scope as slurmd starts
  fs::create_directory(scratch_.path("spool"));
  fs::permissions(scratch_.path(), fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add);  // munged asks
  output_of({"mungekey", "--keyfile=" + scratch_.path("munge.key")});
  munged_.emplace(
      std::vector<std::string>{"munged", "--foreground", "--key-file=" + scratch_.path("munge.key"),
                               "--socket=" + scratch_.path("munge.socket"), "--pid-file=" + scratch_.path("munge.pid"),
                               "--seed-file=" + scratch_.path("munge.seed")},
      [&] { return fs::exists(scratch_.path("munge.socket")); });
  controller_.emplace(in_cluster({"slurmctld-wlm", "-D"}), [&] { return run({"squeue"}).status == 0; });
  for (int number = 1; number <= config.nodes; ++number) {
    const std::string name = node_name(number);
    nodes_.emplace_back(in_cluster({"slurmd-wlm", "-D", "-N", name, "-d", prefix() / "sbin/slurmstepd-wlm"}),
                        [&] { return contains(run({"scontrol", "show", "node", name}).out, "State=IDLE "); });
  }
}

Slurm::~Slurm() {
  try {
    run({"scancel", "--me", "--full", "--signal=KILL"});
    wait_for_empty_queue(std::chrono::seconds(30));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cannot cancel Slurm's jobs: %s\n", error.what());
  }
}

// With NoInAddrAny, Slurm listens on the address of the host's name. nss_wrapper makes that name `localhost`.
std::vector<std::string> Slurm::in_cluster(const std::vector<std::string>& words, const std::string& folder) const {
  std::vector<std::string> all{"env",
                               "--chdir=" + (folder.empty() ? scratch_.path() : folder),
                               "SLURM_CONF=" + scratch_.path("slurm.conf"),
                               "LD_LIBRARY_PATH=" + plugin_folder(),
                               "LD_PRELOAD=libnss_wrapper.so",
                               "NSS_WRAPPER_HOSTNAME=localhost",
                               "NSS_WRAPPER_HOSTS=" + scratch_.path("hosts")};
  all.insert(all.end(), words.begin(), words.end());
  return all;
}

Finished Slurm::run(const std::vector<std::string>& words, const std::string& folder) const {
  return execute(in_cluster(words, folder));
}

std::string Slurm::submit(std::vector<std::string> arguments, const std::string& folder) const {
  arguments.insert(arguments.begin(), {"sbatch", "--parsable"});
  return std::string(io::trim(output_of(in_cluster(arguments, folder))));
}

bool Slurm::wait_for_empty_queue(std::chrono::seconds limit) const {
  return eventually([&] { return output_of(in_cluster({"squeue", "--noheader", "--all"})).empty(); }, limit);
}

std::vector<std::string> Slurm::addresses() const {
  std::vector<std::string> all;
  for (const auto* server : {&munged_, &controller_})
    std::ranges::copy(server->value().addresses(), std::back_inserter(all));
  for (const Server& node : nodes_) std::ranges::copy(node.addresses(), std::back_inserter(all));
  return all;
}

std::string Slurm::logs() const {
  std::string text = controller_.value().log();
  for (const Server& node : nodes_) text += node.log();
  return text;
}

}  // namespace test
