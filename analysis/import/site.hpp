#pragma once

#include <set>

#include "analysis/import/draft.hpp"
#include "kubernetes/pod_spec.hpp"
#include "models/replicas/hpa_rules.hpp"

namespace analysis::importing {

using kubernetes::Constraints, kubernetes::Labels, kubernetes::Setting, kubernetes::Taint;
using kubernetes::first_label, kubernetes::instance_type, kubernetes::larger;
inline constexpr auto read_resources = kubernetes::read_resources;
inline constexpr auto pod_requests = kubernetes::pod_requests;

using ObjectName = std::pair<std::string, std::string>;  // namespace and name

// A kind of pod that users get: a profile, a size of the dashboard, or what running notebooks ask for.
struct Size {
  models::ContainerResources resources;     // of the notebook's own container
  std::optional<models::Resources> others;  // of the rest of the pod; the platform's usual sidecars if absent
  std::string image;
  Constraints constraints;
  bool placement_known = true;
  int weight = 0;  // 0: on offer, but nobody is known to choose it
  std::string place;
  std::vector<std::string> pools;  // where it runs, once that is decided
};

// Whether they have the same resources and constraints; the images may differ.
bool same_pod(const Size& a, const Size& b);

struct Placeholders {
  int count = 0;
  int priority = 0;
  Size size;
};

struct Autoscaler {
  models::HpaSpec spec;
  ObjectName target;
  std::string place;
};

struct CachedImage {
  std::vector<std::string> names;
  sim::Bytes size;
  bool compressed;  // containerd reports the size of the download, other runtimes the unpacked size
};

// A node, or a group of alike nodes.
struct Pool {
  std::string group;  // its name in the cloud
  std::string type;
  std::optional<models::Resources> capacity;
  std::optional<models::Resources> allocatable;
  std::optional<int> max_pods;
  std::optional<int> max_volumes;
  Labels labels;
  std::vector<Taint> taints;
  int min = 0;
  int max = 0;
  int initial = 0;
  std::vector<std::string> nodes;
  std::vector<CachedImage> images;    // once for each node that holds it
  std::vector<int> attached_volumes;  // by node
  std::optional<sim::Bytes> disk;
  bool spot = false;
  int gpus = 0;  // that a command attaches
  std::string gpu_model;
  int time_slices = 1;
  bool bounded = false;  // min and max are known, not just today's count

  std::string name;        // in the scenario
  models::Resources room;  // for pods, on an empty node
};

// The ResourceQuotas of one namespace, taken together.
struct NamespaceQuota {
  models::Quota quota;
  std::string place;
};

// What `size --out` wrote to keep one pool warm.
struct WarmUp {
  std::string deployment;  // of its placeholders
  int placeholders = 0;
  Size placeholder;
  bool pre_pulls = false;
};

// What a CronJob sets a Deployment's replicas or a node group's minimum to, by moment.
using Timed = std::map<std::string, int>;

// What runs on a node besides notebooks.
struct NodeLoad {
  models::Resources system;  // DaemonSets and static pods
  models::Resources other;
};

// All that the files say. Names of users, nodes and images serve to join one file to another, and are never written.
struct Site {
  Draft draft;
  std::string platform;  // a preset, where a file shows it
  std::string cluster;
  std::string latest_date;  // of any object

  std::vector<Size> sizes;     // on offer, the default first
  std::vector<Size> running;   // weighted by their pods
  std::vector<Size> declared;  // by Notebook objects, which stand in for pods
  std::optional<Constraints> dashboard_constraints;
  std::optional<Placeholders> placeholders;

  std::vector<Autoscaler> autoscalers;
  std::map<ObjectName, Size> deployments;

  std::map<std::string, NamespaceQuota> quotas;  // by namespace
  std::set<std::string> notebook_namespaces;

  std::map<std::string, WarmUp> warm_ups;                          // by pool
  std::map<std::string, Timed> scalings;                           // by Deployment
  std::map<std::string, Timed> minimums;                           // by node group
  std::map<std::string, std::pair<int, int>> machine_autoscalers;  // by MachineSet
  std::map<std::string, sim::Bytes> node_classes;                  // their disks

  std::vector<Pool> nodes;
  std::vector<Pool> node_groups;
  std::vector<Pool> control_plane;
  std::map<std::string, NodeLoad> load;  // by node
  bool has_system_pods = false;

  std::map<std::pair<std::string, std::string>, size_t> skipped;  // counts, by noun and reason
  std::set<std::string> user_names;

  void skip(const std::string& noun, const char* reason, size_t count = 1) { skipped[{noun, reason}] += count; }
  // Lower-case letters, digits and hyphens, so that it is plain text to YAML and one word to --set. Gives
  // `otherwise` for a name that holds a user's.
  std::string safe_name(const std::string& name, const std::string& otherwise) const;
  bool names_a_user(const std::string& text) const;
};

// The name, numbered if `taken` already has it. Adds the result to `taken`.
std::string unique_name(const std::string& name, std::set<std::string>& taken);

// The readers, each for one kind of file or object.
void read_chart_values(const Setting& values, const Setting& wrapper, Site& site);
void read_profiles(const Setting& values, Site& site);
void read_dashboard_config(const Setting& object, Site& site);
void read_hardware_profile(const Setting& object, Site& site);
void read_node(const Setting& object, Site& site);
void read_pod(const Setting& object, Site& site);
void read_notebook(const Setting& object, Site& site);
void read_autoscaler(const Setting& object, Site& site);
void read_deployment(const Setting& object, Site& site);
void read_quota(const Setting& object, Site& site);
void read_eksctl(const Setting& object, Site& site);

void read_node_pool(const Setting& object, Site& site);
void read_node_class(const Setting& object, Site& site);
void read_machine_set(const Setting& object, Site& site);
void read_machine_autoscaler(const Setting& object, Site& site);
void read_install_config(const Setting& object, Site& site);
// The commands of gcloud, az and rosa that create node pools. Returns whether there was one.
bool read_pool_script(const std::string& text, const std::string& name, Site& site);
// Returns whether the Deployment is one of placeholders.
bool read_placeholder_deployment(const Setting& object, Site& site);
void read_cron_job(const Setting& object, Site& site);
void read_daemon_set(const Setting& object, Site& site);

// Applies autoscalers and node classes to their groups, and joins the groups that are one pool.
void join_node_groups(Site& site);
void write_warm_ups(Site& site, const std::vector<Pool>& pools);
void write_quota(Site& site);
// Turns all that was read into the draft's presets, pools, images and users.
void compose(Site& site);

}  // namespace analysis::importing
