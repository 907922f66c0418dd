#include <regex>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>
#include <yaml-cpp/binary.h>

#include "io/file.hpp"
#include "tests/lab/kubernetes_server.hpp"
#include "tests/support/odd_sweep.hpp"

namespace fs = std::filesystem;
using Json = nlohmann::json;
using test::contains;
using test::Words;

namespace {

// A real control plane, with these functions in the place of a kubelet: a pod's command runs as a plain process, in
// a folder that stands for its container.
struct Cluster : test::OddSweep {
  std::string kubectl(const Words& words) const {
    const test::Finished finished = kubernetes.kubectl(words);
    REQUIRE_MESSAGE(finished.status == 0, finished.err);
    CHECK(finished.err == "");  // no warning either
    return finished.out;
  }
  Json get(const Words& what) const { return Json::parse(kubectl(test::joined({"get", "-o", "json"}, what))); }

  // Returns the Job's name.
  std::string create(const Words& options) const {
    const test::Finished emitted = sweep(test::joined({"--emit", "kubernetes", "--image", "spawncast:test"}, options));
    kubectl({"create", "--validate=strict", "-f", scratch.write("sweep.yaml", emitted.out)});
    return get({"jobs"})["items"][0]["metadata"]["name"];
  }

  Json pending_pods(const std::string& job, size_t count) const {
    Json pods;
    REQUIRE(test::eventually([&] {
      pods = get({"pods", "-l", "job-name=" + job, "--field-selector=status.phase=Pending"})["items"];
      return pods.size() == count;
    }));
    return pods;
  }

  test::Finished run_pod(const Json& pod) const {
    const Json& container = pod["spec"]["containers"][0];
    const test::Scratch root;
    const std::string working = root.path(container["workingDir"]);
    fs::create_directories(working);
    Words words{"env", "-C", working, "PATH=" + fs::path(test::program()).parent_path().string() + ":/usr/bin:/bin"};
    // The Job controller adds this one variable, which refers to the pod's index.
    REQUIRE(container["env"][0]["name"] == "JOB_COMPLETION_INDEX");
    const std::string index = pod["metadata"]["annotations"]["batch.kubernetes.io/job-completion-index"];
    words.push_back("JOB_COMPLETION_INDEX=" + index);
    for (const std::string& word : test::joined(container["command"], container["args"])) {
      const std::string marked = std::regex_replace(word, std::regex(R"(\$\$)"), "\x01");
      words.push_back(std::regex_replace(marked, std::regex(R"(\$\(JOB_COMPLETION_INDEX\))"), index));
      std::ranges::replace(words.back(), '\x01', '$');
    }
    for (const Json& mount : container["volumeMounts"]) {
      const Json& volumes = pod["spec"]["volumes"];
      const Json& volume =
          *std::ranges::find_if(volumes, [&](const Json& one) { return one["name"] == mount["name"]; });
      if (volume.contains("configMap")) {
        const Json data = get({"configmap", volume["configMap"]["name"]})["binaryData"];
        const auto bytes = YAML::DecodeBase64(data.at(mount["subPath"]));
        root.write(mount["mountPath"], {bytes.begin(), bytes.end()});
      } else {
        kubectl({"get", "persistentvolumeclaim", volume["persistentVolumeClaim"]["claimName"]});
        std::ranges::replace(words, mount["mountPath"].get<std::string>(), results);
      }
    }
    test::Finished finished = test::execute(words);
    CHECK(!fs::exists(working + "/hit"));
    return finished;
  }

  void report_exit(const Json& pod, int status) const {
    const Json container{{"name", "shard"}, {"state", {{"terminated", {{"exitCode", status}}}}}};
    const Json patch{{"status", {{"phase", status == 0 ? "Succeeded" : "Failed"}, {"containerStatuses", {container}}}}};
    kubectl({"patch", "pod", pod["metadata"]["name"], "--subresource=status", "--type=merge", "-p", patch.dump()});
  }

  test::Kubernetes kubernetes;
  std::string results = scratch.path("results");
};

}  // namespace

TEST_CASE_FIXTURE(Cluster, "kubernetes: the Job's pods, one of them replaced, make shards that merge to a local sweep" *
                               doctest::skip(test::no_kubernetes())) {
  kubectl({"label", "namespace", "default", "pod-security.kubernetes.io/enforce=baseline"});
  const std::string local = sweep({"--format", "json"}).out;
  const std::string job = create({"--shards", "3", "--cpus", "2"});
  fs::remove_all(scratch.path("up"));  // the manifest carries its files
  CHECK(contains(io::read_file(scratch.path("sweep.yaml")), "kubectl exec " + job + "-merge "));
  CHECK(get({"pod", job + "-merge"})["spec"]["volumes"][0]["persistentVolumeClaim"]["claimName"] == job);

  const Json pods = pending_pods(job, 3);
  for (const Json& pod : pods) {
    const test::Finished finished = run_pod(pod);
    CHECK_MESSAGE(finished.status == 0, finished.err);
    report_exit(pod, &pod == &pods.back() ? 137 : 0);
  }
  const Json replacement = pending_pods(job, 1)[0];
  CHECK(contains(run_pod(replacement).err, "Resuming with 2 of 2 points finished"));
  report_exit(replacement, 0);
  kubectl({"wait", "--for=condition=Complete", "--timeout=60s", "job/" + job});
  CHECK((test::spawncast({"merge", results, "--format", "json"}).out == local));
}

TEST_CASE_FIXTURE(Cluster, "kubernetes: a Job with no files is valid too, and bad input fails it without a retry" *
                               doctest::skip(test::no_kubernetes())) {
  sweep({"--out", results});
  arguments = {"sweep", "jupyterhub-class", "--vary", "users=2,4"};
  const std::string job = create({"--shards", "1"});
  const Json pod = pending_pods(job, 1)[0];
  const test::Finished finished = run_pod(pod);
  CHECK(contains(finished.err, "holds another sweep"));
  report_exit(pod, finished.status);
  kubectl({"wait", "--for=condition=Failed", "--timeout=60s", "job/" + job});
  CHECK(get({"pods", "-l", "job-name=" + job})["items"].size() == 1);
}
