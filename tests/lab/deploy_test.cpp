// The files of `size --out`, against a real API server and the schemas of what reads them.

#include "io/document.hpp"
#include "io/file.hpp"
#include "tests/lab/kubernetes_server.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/paths.hpp"

namespace {

using Words = std::vector<std::string>;

// Returns the start of the files' names.
std::string write_design(const test::Scratch& scratch, const std::string& folder, const std::string& scenario,
                         const Words& settings) {
  Words words{"size", scenario, "--replications",     "2",     "--users",
              "60",   "--out",  scratch.path(folder), "--set", "objectives.time_to_ready.p90=<= 90s"};
  for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
  REQUIRE(test::spawncast(words).status == 0);
  return scratch.path(folder + "/users-60.");
}

Words on_aws(const char* preset, const char* strategy, const char* more = "run.time_zone=Europe/Berlin") {
  return {std::string("cluster.preset=") + preset, "cluster.pools.users.type=r6i.xlarge",
          "sizing.node_types=r6i.xlarge", std::string("sizing.strategies=") + strategy, more};
}

void check_applies(const test::Kubernetes& cluster, const std::string& file) {
  const test::Finished applied = cluster.kubectl({"apply", "--validate=strict", "-f", file});
  CHECK_MESSAGE(applied.status == 0, file, applied.err);
}

// Helm merges a values file into the chart's own before it checks them.
void check_schema(const std::string& schema, const Words& layers) {
  constexpr const char* validate = R"(
import sys, yaml, jsonschema
def merged(a, b):
    return {**a, **{k: merged(a.get(k), v) for k, v in b.items()}} if isinstance(a, dict) and isinstance(b, dict) else b
schema, *layers = [yaml.safe_load(open(path)) for path in sys.argv[1:]]
jsonschema.Draft7Validator(schema).validate(merged(layers[0], layers[-1]))
)";
  Words words{"/usr/bin/python3", "-c", validate, test::shared_path("schemas/" + schema)};
  words.insert(words.end(), layers.begin(), layers.end());
  const test::Finished checked = test::execute(words);
  CHECK_MESSAGE(checked.status == 0, checked.err.substr(0, 2000));
}

}  // namespace

TEST_CASE("the CronJobs' own commands scale the placeholders, under their own RBAC" *
          doctest::skip(test::no_kubernetes())) {
  const test::Scratch scratch;
  const test::Kubernetes cluster;
  const std::string file = write_design(scratch, "d", test::case_path("sizing/gpu-placeholders"), {}) + "warm-up.yml";
  const std::string account = "--as=system:serviceaccount:warm-up:warm-up";
  check_applies(cluster, file);
  int jobs = 0;
  for (const io::Node& object : io::parse_yaml_documents(io::read_file(file), file)) {
    if (object["kind"].text != "CronJob") continue;
    Words command;
    for (const io::Node& word :
         object["spec"]["jobTemplate"]["spec"]["template"]["spec"]["containers"].children.front()["command"].children)
      command.push_back(word.text);
    command.front() = account;
    const test::Finished scaled = cluster.kubectl(command);
    CHECK_MESSAGE(scaled.status == 0, scaled.err);
    CHECK("--replicas=" + cluster.kubectl({"get", command[2], command[3], "-o", "jsonpath={.spec.replicas}"}).out ==
          command[4]);
    ++jobs;
  }
  CHECK(jobs == 2);
  CHECK(cluster.kubectl({account, "delete", "deployment/placeholder-gpu", "--namespace=warm-up"}).status != 0);
}

TEST_CASE("a design's node pools are valid objects" * doctest::skip(test::no_kubernetes() || test::no_shared_data())) {
  const test::Scratch scratch;
  const test::Kubernetes cluster;
  for (const char* crd : {"karpenter-aws-nodepool", "karpenter-aws-ec2nodeclass", "openshift-4.21-machineset",
                          "openshift-4.21-machineautoscaler", "openshift-4.21-clusterautoscaler"})
    REQUIRE(cluster.kubectl({"create", "-f", test::shared_path(std::string("schemas/") + crd + ".crd.yaml")}).status ==
            0);
  REQUIRE(cluster.kubectl({"wait", "--for=condition=established", "crd", "--all"}).status == 0);
  REQUIRE(cluster.kubectl({"create", "namespace", "openshift-machine-api"}).status == 0);
  const std::string openshift =
      write_design(scratch, "openshift", "jupyterhub-class", on_aws("openshift", "prewarm", "cluster.zones=[a, b]"));
  check_applies(cluster, openshift + "machinesets.yml");
  check_applies(cluster, openshift + "warm-up.yml");
  check_applies(cluster, write_design(scratch, "karpenter", "jupyterhub-class",
                                      on_aws("eks", "placeholders", "autoscaling.kind=karpenter")) +
                             "karpenter.yml");
  check_applies(cluster,
                write_design(scratch, "gke", "jupyterhub-class", {"sizing.strategies=prewarm"}) + "warm-up.yml");
}

TEST_CASE("Helm values, eksctl files and scripts are valid" * doctest::skip(test::no_shared_data())) {
  const test::Scratch scratch;
  const std::string eks = write_design(scratch, "eks", "jupyterhub-class", on_aws("eks", "prewarm"));
  const std::string courses =
      write_design(scratch, "gke", test::case_path("verdicts/gpu-course"), {"cluster.pools.gpu.taints=[gpu]"});
  check_schema("eksctl-0.230.0-schema.json", {eks + "eksctl.yml"});
  for (const std::string& design : {eks, courses})
    check_schema("z2jh-4.4.0-values.schema.yaml",
                 {test::shared_path("schemas/z2jh-4.4.0-values.yaml"), design + "helm.yml"});
  const test::Finished linted = test::execute({"shellcheck", courses + "pools.sh"});
  CHECK_MESSAGE(linted.status == 0, linted.out);
}
