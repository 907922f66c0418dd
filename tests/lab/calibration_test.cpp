#include <filesystem>

#include <doctest/doctest.h>

#include "io/document.hpp"
#include "io/file.hpp"
#include "tests/lab/prometheus_server.hpp"

TEST_CASE("prometheus: the URL, the tarball and saved JSON give the same fit") {
  const test::LabSeries lab = test::lab_series("lab-cpu-sweep");
  const test::Prometheus server(lab.open_metrics);
  const test::Scratch scratch;
  REQUIRE(test::spawncast({"fetch", server.url() + lab.window, "-o", scratch.path("saved/")}).status == 0);
  const auto fit = [&](const std::string& from) {
    REQUIRE(
        test::spawncast({"calibrate", "control-plane-lab", "--from", from, "-o", scratch.path("fit.yaml")}).status ==
        0);
    const io::Node root = io::parse_yaml(io::read_file(scratch.path("fit.yaml")), "fit");
    CHECK(root["provenance"]["cluster.control_plane.costs.listed_object"]["origin"].text == "calibrated");
    return io::to_yaml(root["cluster"]) + io::to_yaml(root["provenance"]);
  };
  const std::string live = fit(server.url() + lab.window);
  CHECK(fit(server.tarball()) == live);
  CHECK(fit(scratch.path("saved")) == live);

  const std::string secret = "http://me:s3cret@" + server.url().substr(7) + lab.window + "&api_key=s3cret";
  const test::Finished finished =
      test::spawncast({"calibrate", "control-plane-lab", "--from=" + secret, "--format", "json", "-o",
                       scratch.path("fit.yaml"), "--report", scratch.path("fit.html")});
  CHECK(test::contains(finished.out, server.url() + lab.window));
  CHECK_FALSE(test::contains(
      finished.out + finished.err + io::read_file(scratch.path("fit.yaml")) + io::read_file(scratch.path("fit.html")),
      "s3cret"));
}

TEST_CASE("prometheus: a calibration that cannot read its recording writes nothing") {
  const test::LoopbackPort closed;
  const test::Scratch scratch;
  for (const std::string& from :
       {"http://" + closed.address(),
        scratch.write("cut.json", R"({"status":"success","data":{"resultType":"matrix","result":[{"met)")}) {
    const test::Finished finished =
        test::spawncast({"calibrate", "control-plane-lab", "--from", from, "-o", scratch.path("fit.yaml")});
    CHECK(finished.status == 2);
    CHECK(finished.out.empty());
    CHECK_FALSE(std::filesystem::exists(scratch.path("fit.yaml")));
  }
}
