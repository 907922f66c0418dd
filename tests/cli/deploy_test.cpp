// What `size --out` writes is the design: importing it gives the design back.
#include <filesystem>

#include "io/file.hpp"
#include "tests/support/scenarios.hpp"

namespace {

struct Deployed {
  Deployed(const std::string& scenario, const test::Settings& settings) : given(test::study(scenario, settings)) {
    std::vector<std::string> words{
        "size", scenario, "--replications", "3", "--out", scratch.path("out"), "-o", scratch.path("design.yaml")};
    for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
    const test::Finished finished = test::spawncast(words);
    INFO(finished.out, finished.err);
    REQUIRE(finished.status == 0);
    for (const auto& entry : std::filesystem::directory_iterator(scratch.path("out"))) {
      if (!entry.path().filename().string().starts_with('.')) files.push_back(entry.path());
    }
    std::ranges::sort(files);
  }

  std::string text_of(const std::string& ending) const {
    const auto file = std::ranges::find_if(files, [&](const std::string& name) { return name.ends_with(ending); });
    REQUIRE(file != files.end());
    return io::read_file(*file);
  }

  // With the scenario's own users, images and objectives, which no file holds.
  void check_round_trip(std::vector<std::string> before = {}) const {
    before.insert(before.begin(), "import");
    before.insert(before.end(), files.begin(), files.end());
    const test::Finished imported = test::spawncast(before);
    INFO(imported.out, imported.err);
    REQUIRE(imported.status == 0);
    models::Layers back =
        models::Layers::open(scratch.write("back.yaml", imported.out)).with({"users=null", "images.notebook=null"});
    io::Node load;
    for (const char* key : {"images", "users", "objectives"}) load.set(key, given.parameters.resolved[key]);
    back.add({"load", "", load});
    models::Layers designed = given.layers;
    designed.add_file(scratch.path("design.yaml"));
    const analysis::Result from_files = run(analysis::Study::load("back", back), {.replications = 1, .bills = true});
    CHECK(from_files.meets_objectives());
    CHECK(from_files.metrics.value("cost.monthly") ==
          test::within(0.02, run(analysis::Study::load("designed", designed), {.replications = 1, .bills = true})
                                 .metrics.value("cost.monthly")));
  }

  analysis::Study given;
  test::Scratch scratch;
  std::vector<std::string> files;
};

}  // namespace

TEST_CASE("the files of a design give it back, on every provider and with either warm-up" *
          doctest::test_suite("long")) {
  const std::string small = "users.students={count: 100}";
  const std::string quick = "objectives.time_to_ready.p90=<= 90s";
  const std::string shared = "platform.pod.home=shared";
  for (const test::Settings& settings : std::vector<test::Settings>{
           {small, quick, "sizing={strategies: prewarm, node_types: n2-highmem-4}"},
           {small, quick, "sizing={strategies: placeholders, node_types: n2-highmem-4}",
            "run={start: Tue 00:05, time_zone: Europe/Berlin}"},
           {small, quick, "cluster.preset=eks", "cluster.pools.users.type=r6i.xlarge",
            "sizing={strategies: prewarm, node_types: r6i.xlarge}"},
           {small, quick, shared, "cluster.preset=eks", "cluster.pools.users.type=r6i.xlarge",
            "autoscaling.kind=karpenter", "sizing={strategies: placeholders, node_types: r6i.xlarge}"},
           {small, quick, shared, "cluster.preset=aks", "cluster.pools.users.type=Standard_E4s_v5",
            "sizing={strategies: prewarm, node_types: Standard_E4s_v5}"},
           {small, quick, "cluster.preset=openshift", "cluster.pools.users.type=r6i.xlarge",
            "sizing={strategies: prewarm, node_types: r6i.xlarge}"}}) {
    INFO(settings[2], settings.back());
    Deployed("jupyterhub-class", settings).check_round_trip();
  }
}

TEST_CASE("Helm values override the user's own where the design differs" * doctest::test_suite("long")) {
  const test::Scratch scratch;
  const std::string values = test::case_path("sizing/values");
  const std::string more = scratch.write("more.yaml", "hub: {config: {JupyterHub: {concurrent_spawn_limit: 2}}}\n");
  const std::string scenario = scratch.write("hub.yaml", test::spawncast({"import", values, more}).out);
  const Deployed deployed(scenario, {"users.everyone={count: 300, arrival: {within: 5m}, pools: null}",
                                     "objectives.time_to_ready.p90=<= 60s"});
  const io::Node helm = io::parse_yaml(deployed.text_of("helm.yml"), "values");
  CHECK(std::stoi(helm["hub"]["config"]["JupyterHub"]["concurrent_spawn_limit"].text) > 2);
  CHECK(helm["scheduling"]["userPlaceholder"]["replicas"].text == "0");
  CHECK(helm["singleuser"]["extraAnnotations"]["karpenter.sh/do-not-disrupt"].text == "true");
  CHECK(
      test::contains(deployed.text_of("pools.sh"),
                     "--machine-type " + helm["singleuser"]["nodeSelector"]["node.kubernetes.io/instance-type"].text));
  deployed.check_round_trip({values, more});
}

TEST_CASE("placeholders for a GPU pool ask for its GPU, select it and tolerate its taint") {
  const Deployed deployed(test::case_path("sizing/gpu-placeholders"), {});
  const std::vector<io::Node> objects = io::parse_yaml_documents(deployed.text_of("warm-up.yml"), "warm-up");
  const io::Node pod = (*std::ranges::find(
      objects, "Deployment", [](const io::Node& one) { return one["kind"].text; }))["spec"]["template"]["spec"];
  CHECK(pod["nodeSelector"]["spawncast.io/pool"].text == "gpu");
  CHECK(pod["tolerations"].children.front()["key"].text == "nvidia.com/gpu");
  CHECK(pod["containers"].children.front()["resources"]["limits"]["nvidia.com/gpu"].text == "1");
}

TEST_CASE("odd names, labels and taints stay text in the files") {
  const std::string odd = "a\"; $(touch x) #: {";
  const test::Scratch scratch;
  io::Node scenario = io::parse_yaml(
      "{platform: {preset: jupyterhub}, objectives: {time_to_ready.p90: <= 60s}, users: {all: {count: 20, arrival: "
      "{within: 1m}}}, cluster: {preset: gke}}",
      "odd");
  io::Node& pool =
      scenario.entry("cluster").entry("pools").set(odd, io::parse_yaml("{type: n2-highmem-4, max: 9}", "odd"));
  pool.entry("labels").set("team", io::Node::scalar(odd));
  const Deployed deployed(scratch.write("odd.yaml", io::to_yaml(scenario)), {"sizing.node_types=n2-highmem-4"});
  CHECK(test::contains(deployed.text_of("pools.sh"), "create a-touch-x "));
  CHECK(test::contains(deployed.text_of("pools.sh"), "'spawncast.io/pool=a-touch-x,team=" + odd + "'"));
  CHECK_NOTHROW(io::parse_yaml_documents(deployed.text_of("warm-up.yml"), "warm-up"));
}

TEST_CASE("the files hold images, whole taints, GPU slices and the spot part of a pool") {
  const test::Scratch scratch;
  const Deployed deployed(scratch.write("mixed.yaml", R"(
platform: {preset: jupyterhub, pod: {home: shared}}
images: {sci: {size: 1GB, reference: "example.org/sci:1"}, torch: {size: 2GB, reference: "example.org/torch:1"}}
cluster:
  preset: aks
  pools:
    cpu: {type: Standard_E4s_v5, max: 9, spot: 50%}
    gpu: {type: Standard_NC8as_T4_v3, time_slices: 4, max: 6, taints: ["nvidia.com/gpu=present:NoExecute"]}
users:
  a: {count: 20, arrival: {within: 5m}, session: 1h, image: sci, requests: {cpu: 1, memory: 2Gi}}
  b: {count: 6, arrival: {within: 5m}, session: 1h, image: torch, requests: {cpu: 1, memory: 5Gi, gpus: 1}, pools: [gpu]}
objectives: {time_to_ready.p95: <= 20m, users.interrupted: <= 20}
)"),
                          {"sizing.node_types=Standard_E4s_v5"});
  for (const char* part :
       {"--name cpuspot", "--priority Spot", "nvidia.com/gpu=present:NoExecute", "device-plugin.config=slices-4"})
    CHECK(test::contains(deployed.text_of("pools.sh"), part));
  for (const char* part :
       {"image: \"example.org/torch:1\"", "key: \"nvidia.com/gpu\",", "kubernetes.azure.com/scalesetpriority"})
    CHECK(test::contains(deployed.text_of("helm.yml"), part));
  CHECK(test::contains(deployed.text_of("gpus.yml"), "replicas: 4"));
  std::vector<std::string> words{"import"};
  std::ranges::copy(deployed.files, std::back_inserter(words));
  CHECK(test::contains(test::spawncast(words).out, "time_slices: 4"));
}
