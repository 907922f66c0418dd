#include "analysis/import/import.hpp"

#include <algorithm>
#include <deque>
#include <filesystem>

#include <fmt/format.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/import/site.hpp"
#include "io/archive.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "kubernetes/objects.hpp"

namespace analysis {
namespace {

using namespace importing;

const std::map<std::string, void (*)(const Setting&, Site&)> readers{
    {"Node", read_node},
    {"Pod", read_pod},
    {"Notebook", read_notebook},
    {"OdhDashboardConfig", read_dashboard_config},
    {"HardwareProfile", read_hardware_profile},
    {"ClusterConfig", read_eksctl},
    {"HorizontalPodAutoscaler", read_autoscaler},
    {"Deployment", read_deployment},
    {"ResourceQuota", read_quota},
    {"NodePool", read_node_pool},
    {"EC2NodeClass", read_node_class},
    {"MachineSet", read_machine_set},
    {"MachineAutoscaler", read_machine_autoscaler},
    {"CronJob", read_cron_job},
    {"DaemonSet", read_daemon_set},
};

// The chart's values within a file, and the wrapper chart's values around them.
struct Chart {
  const io::Node* values = nullptr;
  const io::Node* wrapper = nullptr;
  int signs = 0;
};

int signs_of_chart(const io::Node& map) {
  const std::pair<const char*, std::vector<const char*>> sections[] = {
      {"hub",
       {"config", "extraConfig", "db", "resources", "services", "cookieSecret", "concurrentSpawnLimit",
        "activeServerLimit", "consecutiveFailureLimit", "allowNamedServers", "loadRoles", "nodeSelector"}},
      {"proxy", {"chp", "secretToken", "https"}},
      {"scheduling", {"userScheduler", "userPlaceholder", "podPriority", "userPods", "corePods"}},
      {"cull", {"enabled", "timeout", "every", "maxAge"}},
      {"prePuller", {"hook", "continuous", "extraImages"}}};
  int signs = map["singleuser"].is_map() ? 2 : 0;
  for (const auto& [section, keys] : sections) {
    const io::Node& part = map[section];
    signs += std::ranges::any_of(keys, [&](const char* key) { return part.find(key) != nullptr; }) ? 1 : 0;
  }
  return 2 * signs + (map.key == "jupyterhub" && map.is_map() ? 1 : 0);
}

Chart find_chart(const io::Node& node, const io::Node* parent) {
  // In a HelmRelease or an Application, the parent of `values` is not a chart.
  Chart best{&node, node.key.starts_with("values") ? nullptr : parent, signs_of_chart(node)};
  if (best.signs > 1 && node.key == "jupyterhub") return best;
  for (const io::Node& child : node.children) {
    const Chart inner = find_chart(child, &node);
    if (inner.signs > best.signs) best = inner;
  }
  return best;
}

void collect_user_names(const io::Node& node, std::set<std::string>& names) {
  const std::string key = io::lower(node.key);
  for (const io::Node& child : node.children) {
    if (key.ends_with("users") || key == "whitelist") names.insert(node.is_map() ? child.key : child.text);
    collect_user_names(child, names);
  }
}

// Folders are left out, because a home folder is named after its user.
std::string short_name(const std::string& path) {
  constexpr size_t longest = 80;
  std::string name = std::filesystem::path(path).filename().string().substr(0, longest);
  std::ranges::replace_if(name, [](char c) { return c <= ' ' || c > '~' || c == '#'; }, '_');
  return name;
}

class Importer {
 public:
  void read(const std::string& path) {
    const std::string& name = paths_.emplace_back(path == "-" ? "/dev/stdin" : path);
    const std::string& shown = names_.emplace_back(unique_name(short_name(name), taken_));
    const kubernetes::InputFile& file = files_.emplace_back(kubernetes::InputFile{name, shown});
    std::string text = io::read_inflated(name, name);
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);  // a byte order mark
    if (text.starts_with("Name: "))
      throw io::InputError(name + ": is from `kubectl describe`; use `kubectl get -o yaml`");
    const bool script = text.starts_with("#!");
    bool used = script && read_pool_script(text, name, site_);
    if (!script && !name.ends_with(".md"))
      kubernetes::visit_objects(text, name, [&](const io::Node& object) { used |= read_object(object, file); });
    if (!used) site_.draft.leave_out(shown + ": holds no JupyterHub values, and no object that import reads.");
    any_used_ |= used;
  }

  Imported finish() {
    if (!any_used_) {
      throw io::InputError(
          fmt::format("{}: nothing to import. Give zero-to-jupyterhub values, an OdhDashboardConfig, an "
                      "eksctl file, or the output of `kubectl get nodes,pods -A -o yaml`",
                      fmt::join(paths_, ", ")));
    }
    if (values_.given()) {
      if (!site_.platform.empty() && site_.platform != "jupyterhub") {
        throw io::InputError(
            fmt::format("{}: these are JupyterHub's values, but another file is of {}; import each platform "
                        "on its own",
                        values_.place(), site_.platform));
      }
      read_chart_values(values_, wrapper_, site_);
    }
    compose(site_);
    for (const auto& [what, count] : site_.skipped)
      site_.draft.leave_out(fmt::format("{}: {}.", counted(count, what.first), what.second));
    const std::string text = site_.draft.text(fmt::format("Imported from {}.", fmt::join(names_, ", ")));
    return {without_users_files(text), warnings_of(site_.draft.load())};
  }

 private:
  bool read_object(const io::Node& object, const kubernetes::InputFile& file) {
    const std::string kind = kubernetes::kind_of(object);
    const io::Node& metadata = object["metadata"];
    if (const auto reader = readers.find(kind); reader != readers.end()) {
      // Lists saved at different times, or of overlapping namespaces, hold an object twice.
      const std::string& name = metadata["name"].text;
      if (!name.empty() && !seen_.insert({kind, {metadata["namespace"].text, name}}).second) {
        site_.skip(kind, "a repeat of one that came earlier");
        return true;
      }
      site_.latest_date = std::max(site_.latest_date, metadata["creationTimestamp"].text);
      reader->second(Setting(object, &file), site_);
      return true;
    }
    if (kind.empty() && object["controlPlane"]["platform"].is_map()) {
      read_install_config(Setting(object, &file), site_);
      return true;
    }
    if (object.find("sops") != nullptr) {
      site_.skip("encrypted document", "decrypt it first if it holds sizes or limits");
      return false;
    }
    if (find_chart(object, nullptr).signs == 0) {
      if (!kind.empty()) site_.skip("object", "of a kind that import does not read");
      return false;
    }
    const Chart chart = find_chart(documents_.emplace_back(object), nullptr);
    values_ = Setting(*chart.values, &file).over(values_);
    if (chart.wrapper != nullptr) wrapper_ = Setting(*chart.wrapper, &file).over(wrapper_);
    collect_user_names(object, site_.user_names);
    return true;
  }

  // Redacts file names that contain a user's name. This runs last, since any file may name more users.
  std::string without_users_files(const std::string& text) const {
    std::string out;
    for (const std::string& line : io::split(io::trim(text), '\n')) {
      const size_t comment = std::min(line.rfind("# "), line.size());
      std::string remark = line.substr(comment);
      for (const std::string& name : names_) {
        if (remark.find(name) != std::string::npos && site_.names_a_user(name)) remark = io::without_word(remark, name);
      }
      out += line.substr(0, comment) + remark + '\n';
    }
    return out;
  }

  Site site_;
  std::vector<std::string> paths_;
  std::vector<std::string> names_;
  // Settings point into these two.
  std::deque<kubernetes::InputFile> files_;
  std::deque<io::Node> documents_;
  std::set<std::string> taken_;
  std::set<std::pair<std::string, ObjectName>> seen_;  // with their kinds
  Setting values_;
  Setting wrapper_;
  bool any_used_ = false;
};

}  // namespace

Imported import_scenario(const std::vector<std::string>& paths) {
  Importer importer;
  for (const std::string& path : paths) importer.read(path);
  return importer.finish();
}

}  // namespace analysis
