#include "analysis/import/import.hpp"

#include <filesystem>

#include <doctest/doctest.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/run/result.hpp"
#include "io/error.hpp"
#include "models/world/capacity.hpp"
#include "tests/support/paths.hpp"

namespace {

using models::Resource;
using test::contains;
using Texts = std::vector<std::string>;

struct Outcome {
  explicit Outcome(const Texts& paths) : text(analysis::import_scenario(paths).scenario), study(load(text)) {}

  static analysis::Study load(const std::string& text) {
    models::Layers layers;
    layers.add({.name = "imported", .root = io::parse_yaml(text, "imported")});
    return analysis::Study::load("imported", layers);
  }
  std::string value(const std::string& key) const {
    const models::Parameter* row = study.parameters.find(key);
    return row == nullptr ? "absent" : io::to_flow_yaml(row->value);
  }
  models::Origin origin(const std::string& key) const { return study.parameters.find(key)->provenance.origin; }
  const models::Resources& pod() const { return study.scenario.groups.at(0).profiles.at(0).spec.requests; }
  // -1 where no user may run.
  int64_t seats(const std::string& pool) const {
    const auto seats =
        models::Capacity(study.scenario).seats(models::index_of(pool, models::names_of(study.scenario.cluster.pools)));
    return seats ? seats->count : -1;
  }

  std::string text;
  analysis::Study study;
};

Outcome imported(const Texts& texts) {
  const test::Scratch scratch;
  Texts paths;
  for (const std::string& text : texts) paths.push_back(scratch.write(std::to_string(paths.size()) + ".yaml", text));
  return Outcome(paths);
}

std::string node(const std::string& name, const std::string& labels, const std::string& spec = "{}",
                 const std::string& more = "") {
  return "---\nkind: Node\nmetadata: {name: " + name + ", labels: {" + labels + "}}\nspec: " + spec +
         "\nstatus: {allocatable: {cpu: 7900m, memory: 30Gi, pods: '110'}, capacity: {cpu: '8', memory: 32Gi}" + more +
         "}\n";
}

std::string pod(const std::string& metadata, const std::string& spec, const std::string& phase = "Running") {
  return "---\nkind: Pod\nmetadata: {" + metadata + "}\nspec: {" + spec + "}\nstatus: {phase: " + phase + "}\n";
}

std::string container(const std::string& requests) { return "{image: i, resources: {requests: {" + requests + "}}}"; }

}  // namespace

TEST_CASE("import: values merge as in Helm, under wrappers of any depth") {
  const auto result = imported({R"(
outer:
  jupyterhub:
    singleuser: {memory: {guarantee: 512M, limit: 2G}, cpu: {limit: 2, guarantee: 0.05}, startTimeout: 600}
    hub: {concurrentSpawnLimit: 30}
    cull: {timeout: 1800, maxAge: 0}
)",
                                R"({"outer": {"jupyterhub": {"singleuser": {"memory": {"guarantee": null}},
   "hub": {"config": {"JupyterHub": {"concurrent_spawn_limit": 200}, "Spawner": {"http_timeout": 90}}}}}})"});
  CHECK(result.pod()[Resource::memory] == 2147483648);  // the limit, once the guarantee is gone
  CHECK(result.pod()[Resource::cpu] == 50);
  CHECK(result.value("platform.spawner.concurrent_limit") == "200");
  CHECK(result.value("platform.spawner.start_timeout") == "600s");
  CHECK(result.value("platform.spawner.http_timeout") == "90s");
  CHECK(result.value("platform.culler.timeout") == "1800s");
  CHECK(result.value("platform.culler.max_age") == "never");
  CHECK(result.origin("platform.culler.timeout") == models::Origin::imported);
  CHECK(result.origin("users.everyone.count") == models::Origin::assumed);
}

TEST_CASE("import: a G is 2^30 bytes to a user's pod and 10^9 to its placeholder") {
  const std::string values = "singleuser: {memory: {guarantee: 1.5G}}\nscheduling: {userPlaceholder: {replicas: 4}}";
  const auto result = imported({values, "scheduling: {podPriority: {enabled: true}}"});
  CHECK(result.pod()[Resource::memory] == 1610612736);
  CHECK(result.value("autoscaling.placeholders.spare.requests.memory") == "1500M");
  CHECK(result.value("autoscaling.placeholders.spare.priority") == "-10");
  CHECK(imported({values}).value("autoscaling.placeholders.spare.priority") == "0");
}

TEST_CASE("import: users get the default choice of the default profile, and the rest can be switched on") {
  const auto result = imported({R"(
sizes: &big {mem_guarantee: 8.0e+9, node_selector: {node.kubernetes.io/instance-type: r5.4xlarge}}
singleuser:
  cpu: {guarantee: 0.2501}
  extraContainers: [{resources: {limits: {memory: 100Mi}}}]
  profileList:
  - kubespawner_override: {<<: *big}
  - default: true
    kubespawner_override: {mem_guarantee: 16G, node_selector: {node.kubernetes.io/instance-type: r5.xlarge}}
    profile_options:
      size:
        choices:  # Helm sorts them, so `a` is the first
          b: {kubespawner_override: {mem_guarantee: 2G}}
          a: {kubespawner_override: {mem_guarantee: 4294967296}}
)"});
  CHECK(result.pod()[Resource::memory] == (4096 + 100) * int64_t{1048576});
  CHECK(result.pod()[Resource::cpu] == 251);
  CHECK(result.seats("r5-xlarge") == 7);
  CHECK(result.seats("r5-4xlarge") == -1);
  std::string text = result.text;
  for (size_t at = 0; (at = text.find("# mem-")) != std::string::npos;) text.erase(at, 2);
  CHECK(Outcome::load(text).scenario.groups.at(0).profiles.size() == 3);
}

TEST_CASE("import: seats follow from allocatable, system pods, taints and the running notebooks") {
  const std::string users = "cloud.google.com/gke-nodepool: users";
  const std::string taint = "{taints: [{key: hub.jupyter.org_dedicated, value: user, effect: NoSchedule}]}";
  const std::string nodes =
      node("a", users, taint, ", images: [{names: [docker.io/library/i:latest], sizeBytes: 2000000000}]") +
      node("b", users, taint) + node("c", users, "{unschedulable: true}") +
      node("d", "cloud.google.com/gke-nodepool: core");
  const std::string system = pod("name: agent, namespace: kube-system, ownerReferences: [{kind: DaemonSet}]",
                                 "nodeName: a, containers: [" + container("memory: 1Gi") + "], initContainers: [" +
                                     container("memory: 3Gi") + "]") +
                             pod("name: job, namespace: kube-system, ownerReferences: [{kind: DaemonSet}]",
                                 "nodeName: a, containers: [" + container("memory: 9Gi") + "]", "Succeeded");
  const auto planned = imported({nodes, system, "singleuser: {memory: {guarantee: 4G}}"});
  CHECK(planned.seats("users") == 6);  // (30 - 3) / 4
  CHECK(planned.seats("core") == -1);
  CHECK(planned.value("cluster.pools.users.max") == "2");
  CHECK(contains(planned.text, "1 node: cordoned or not ready"));

  const std::string notebook = pod("name: jupyter-x, labels: {component: singleuser-server}",
                                   "tolerations: [{operator: Exists}], containers: [" +
                                       container("memory: 1181116006400m") + ", " + container("cpu: 2") + "]");
  const auto running = imported({nodes, notebook, notebook, "singleuser: {memory: {guarantee: 4G}}"});
  CHECK(running.seats("users") == 3);
  CHECK(running.pod()[Resource::memory] == 1181116007);
  CHECK(running.value("users.everyone.count") == "1");
  CHECK(running.value("images.notebook.size") == "2G");
}

TEST_CASE("import: the dashboard's first size is the default, with its proxy") {
  const auto result = imported({node("a", "node.openshift.io/os_id: rhcos"), R"(
kind: OdhDashboardConfig
spec:
  notebookSizes:
  - {name: Medium, resources: {requests: {cpu: 2, memory: 2Gi}}}
  - {name: Small, resources: {requests: {cpu: 1, memory: 1Gi}}}
)"});
  CHECK(result.value("platform.preset") == "openshift-ai");
  CHECK(result.pod()[Resource::cpu] == 2100);
  CHECK(result.seats("workers") == 3);
}

TEST_CASE("import: eksctl gives the bounds, and names stay text") {
  const auto result = imported({R"(
kind: ClusterConfig
nodeGroups:
- {name: "null", instanceType: t3.medium}
- name: "1.0\n# x: {"
  minSize: 0
  maxSize: 40
  instancesDistribution: {instanceTypes: [r5.xlarge]}
  labels: {hub.jupyter.org/node-purpose: user}
  taints: {hub.jupyter.org/dedicated: "user:NoSchedule"}
- {name: odd, instanceType: z9.odd}
)",
                                "singleuser: {memory: {guarantee: 8G}}"});
  CHECK(result.seats("r5-xlarge-1-0-x") == 3);
  CHECK(result.value("cluster.pools.r5-xlarge-1-0-x.max") == "40");
  CHECK(result.value("cluster.pools.t3-medium-null.min") == "2");
  CHECK(contains(result.text, "1 pool: the machine type is unknown"));
}

TEST_CASE("import: an autoscaler becomes a service with its Deployment's requests") {
  const auto result = imported({R"(
kind: HorizontalPodAutoscaler
metadata: {name: h, namespace: n}
spec:
  scaleTargetRef: {name: web}
  minReplicas: 2
  maxReplicas: 9
  behavior: {scaleDown: {stabilizationWindowSeconds: 60}}
  metrics:
  - {type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 200Mi}}}
  - type: External
    external: {metric: {name: queue, selector: {matchLabels: {token: hunter2}}}, target: {type: Value, value: 1500m}}
---
kind: Deployment
metadata: {name: web, namespace: n}
spec: {template: {spec: {containers: [{resources: {limits: {cpu: 2, memory: 1Gi}}}]}}}
---
kind: ResourceQuota
spec: {hard: {pods: 3}}
)"});
  CHECK(result.study.scenario.groups.empty());
  const models::ReplicaConfig& web = result.study.scenario.workloads.deployments.at(0).replicas;
  CHECK(web.pod.requests[Resource::cpu] == 2000);
  const models::HpaSpec& hpa = web.autoscaler->spec;
  CHECK(hpa.max == 9);
  CHECK(hpa.metrics.at(0).goal == 209715200000);
  CHECK(hpa.metrics.at(1).goal == 1500);
  CHECK(hpa.behavior->down.window == sim::minutes(1));
  CHECK_FALSE(contains(result.text, "hunter2"));
  CHECK(contains(result.text, "1 ResourceQuota: "));
}

TEST_CASE("import: a namespace's quotas refuse the pods that Kubernetes would") {
  const auto result = imported({"singleuser: {memory: {guarantee: 2G, limit: 4G}}\n", R"(kind: ResourceQuota
metadata: {name: compute, namespace: hub}
spec: {hard: {pods: 1k, cpu: 2k, requests.memory: 1Pi, limits.memory: 50Gi, services: 5}}
---
kind: ResourceQuota
metadata: {name: objects, namespace: hub}
spec: {hard: {count/pods: 20}}
---
kind: ResourceQuota
metadata: {name: batch, namespace: hub}
spec: {hard: {pods: 1}, scopes: [Terminating]}
---
kind: ResourceQuota
metadata: {name: critical, namespace: kube-system}
spec: {hard: {pods: 2}}
)"});
  const models::GroupConfig& group = result.study.scenario.groups.at(0);
  CHECK(group.quota.pods == 20);
  CHECK(group.quota.amounts.cpu_request == sim::Cores{2000});
  CHECK_FALSE(group.quota.amounts.memory_request);
  CHECK(group.count == 12);  // 50Gi of limits, at 4Gi each
  const auto metrics =
      analysis::run(result.study.with({"users." + group.name + ".count=15"}), {.replications = 1}).metrics;
  CHECK(metrics.value("users.peak_concurrent") == 12);
  CHECK(metrics.value("users.over_quota") == 3);
  CHECK(contains(result.text, "limited to a scope"));
  CHECK(contains(result.text, "has no notebooks"));
}

TEST_CASE("import: no secret and no user's name is copied") {
  const test::Scratch scratch;
  const Outcome result(
      {scratch.write("wombat.yaml", R"(
# password: hunter2
hub:
  cookieSecret: hunter2
  extraConfig: {wombat: "token = 'hunter2'"}
  config: {Authenticator: {admin_users: [wombat@example.org]}}
singleuser:
  image: {name: "numbat:hunter2@registry.example.org/numbat", tag: hunter2}
  profileList: [{display_name: numbat, slug: numbat}, {slug: numbat-2, kubespawner_override: {mem_guarantee: 2G}}]
---
{kind: Secret, metadata: {name: numbat}, data: {a: hunter2}}
)"),
       scratch.write("cluster.yaml", node("quokka", "agentpool: for-wombat") + node("b", "agentpool: quokka") +
                                         pod("name: jupyter-quokka", "containers: [" + container("cpu: 1") + "]"))});
  for (const char* word : {"hunter2", "wombat", "numbat", "quokka", "example.org"}) {
    CAPTURE(word);
    CHECK_FALSE(contains(result.text, word));
  }
  CHECK(contains(result.text, "hub.extraConfig"));
}

TEST_CASE("import: bad input is refused with its place") {
  const auto refusal = [](const Texts& texts) {
    try {
      imported(texts);
    } catch (const io::InputError& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  CHECK(contains(refusal({"singleuser:\n  memory: {limit: lots}"}), "/0.yaml:2: limit: needs a size"));
  CHECK(contains(refusal({"singleuser: {cpu: {limit: -1}}"}), "is negative"));
  CHECK(contains(refusal({"cull: {timeout: .nan}"}), "needs a plain number"));
  CHECK(contains(refusal({R"({"cull": {"every": 1, "every": 2}})"}), "every is given twice"));
  CHECK(contains(refusal({"items:\n- kind: Node"}), "cut short"));
  CHECK(contains(refusal({"kind: Service"}), "nothing to import"));
  CHECK(contains(refusal({"kind: OdhDashboardConfig", "cull: {every: 60}"}), "import each platform on its own"));
}

TEST_CASE("import: real deployments give the seats that they ran with" * doctest::skip(test::no_shared_data())) {
  const std::string red_hat = test::shared_path("rhods-300-users/run/artifacts-sutest/");
  CHECK(Outcome({red_hat + "nodes.yaml"}).seats("rhods-compute-pods") == 6);
  CHECK(Outcome({red_hat + "nodes.yaml", red_hat + "odh-dashboard-config.yaml"}).seats("rhods-compute-pods") == 6);
  // 2i2c's smallest choice is a sixteenth of what it measured to be free on that machine.
  CHECK(Outcome({test::shared_path("configs/2i2c-nmfs-openscapes-common.values.yaml")}).seats("r5-xlarge") == 16);
  for (const auto& file : std::filesystem::directory_iterator(test::shared_path("configs"))) {
    if (file.path().extension() == ".yaml") CHECK(warnings_of(Outcome({file.path()}).study).empty());
  }
}
