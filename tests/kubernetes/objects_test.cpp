#include "kubernetes/objects.hpp"

#include <doctest/doctest.h>

#include "kubernetes/pod_spec.hpp"

TEST_CASE("Kubernetes: Lists are unwrapped alike in YAML and JSON") {
  for (const char* text : {"{kind: List, items: [{kind: Pod}, {kind: List, items: [{kind: Node}]}]}\n---\nkind: Job",
                           R"({"items": [{"kind": "Pod"}, {"items": [{"kind": "Node"}]}]} {"kind": "Job"})"}) {
    std::string kinds;
    kubernetes::visit_objects(text, "dump", [&](const io::Node& object) { kinds += kubernetes::kind_of(object); });
    CHECK(kinds == "PodNodeJob");
  }
}

TEST_CASE("Kubernetes: quantities take decimal, binary and exponent suffixes") {
  const io::Node values = io::parse_yaml("{a: 129M, b: 123Mi, c: 129e6, d: 128974848000m, e: 2k, f: 0.1m}", "");
  for (const auto& [key, bytes] :
       {std::pair{"a", 129e6}, {"b", 128974848}, {"c", 129e6}, {"d", 128974848}, {"e", 2000}}) {
    CHECK(kubernetes::quantity_of(values[key]) == doctest::Approx(bytes).epsilon(1e-12));
    CHECK(kubernetes::Setting(values[key]).kubernetes_bytes()->value == bytes);
  }
  CHECK(kubernetes::Setting(values["f"]).cores()->value == 0.001);
}

TEST_CASE("Kubernetes: a toleration matches by key, value and effect, and Exists is a wildcard") {
  const auto tolerates = [](const std::string& toleration) {
    const io::Node spec = io::parse_yaml("tolerations: [" + toleration + "]", "");
    return kubernetes::read_constraints(kubernetes::Setting(spec)).tolerates({"team", "ml", "NoSchedule"});
  };
  CHECK(tolerates("{key: team, value: ml}"));
  CHECK(tolerates("{key: team, operator: Exists}"));
  CHECK(tolerates("{operator: Exists}"));
  CHECK_FALSE(tolerates("{key: team, value: web}"));
  CHECK_FALSE(tolerates("{operator: Exists, effect: NoExecute}"));
}
