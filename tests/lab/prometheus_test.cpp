#include <filesystem>

#include <fmt/core.h>

#include "io/file.hpp"
#include "tests/analysis/recording/reading.hpp"
#include "tests/lab/prometheus_server.hpp"

using doctest::Approx;
using test::contains;
using test::mean;

namespace {

constexpr int t0 = 1700000000;

// A sample every 15 s of something that grows by `rate` each second.
std::string counter(const std::string& series, double rate, int seconds) {
  std::string text;
  for (int t = 0; t <= seconds; t += 15) text += fmt::format("{} {} {}\n", series, rate * t, t0 + t);
  return text;
}

std::string window(int seconds) { return fmt::format("?start={}&end={}", t0, t0 + seconds); }

}  // namespace

TEST_CASE("prometheus: the URL, the tarball, its folder and saved JSON give the same recording") {
  const test::LabSeries lab = test::lab_series("lab-300");
  const test::Prometheus server(lab.open_metrics);
  const test::Scratch scratch;
  REQUIRE(test::spawncast({"fetch", server.url() + lab.window, "-o", scratch.path("saved/")}).status == 0);
  REQUIRE(test::execute({"tar", "xzf", server.tarball(), "-C", scratch.path()}).status == 0);
  scratch.write("run/prometheus_ocp.tgz", io::read_file(server.tarball()));

  const auto live = analysis::read_recording(server.url() + lab.window);
  CHECK(live.name == server.url());
  // The four processes, as the lab's own summary gives them.
  CHECK(mean(live.control_plane.at(0).busy_cores, 1798874211, 1798874358) / 0.455 == Approx(1).epsilon(0.01));
  for (const std::string& other :
       {server.tarball(), scratch.path("saved"), scratch.path("data"), scratch.path("run")}) {
    INFO(other);
    const auto recording = analysis::read_recording(other);
    CHECK(recording.fingerprint == live.fingerprint);
    CHECK(mean(recording.api_writes, 1798874211, 1798874358) == Approx(mean(live.api_writes, 1798874211, 1798874358)));
  }
  CHECK_FALSE(std::filesystem::exists(scratch.path("data/wal")));
}

TEST_CASE("prometheus: every query finds its metric, and no user's pod is saved") {
  const test::Prometheus server(
      counter(R"(node_cpu_seconds_total{cpu="0",instance="m",mode="idle"})", 0.25, 600) +
      counter(R"(node_cpu_seconds_total{cpu="0",instance="m",mode="user"})", 0.75, 600) +
      counter(R"(node_cpu_seconds_total{cpu="1",instance="m",mode="idle"})", 1, 600) +
      counter(R"(kube_node_role{node="m",role="master"})", 0, 600) +
      counter(R"(apiserver_cache_list_fetched_objects_total{job="apiserver"})", 70, 600) +
      counter(R"(container_cpu_usage_seconds_total{container="hub",pod="hub-76cdb9db6-22rhk"})", 0.5, 600) +
      counter(R"(container_cpu_usage_seconds_total{container="nb",pod="jupyter-alice-76cdb9db6-22rhk"})", 1, 600) +
      counter(R"(container_memory_rss{container="etcd",node="m",pod="etcd-m"})", 10, 600) +
      counter(R"(process_resident_memory_bytes{instance="h:8081",job="jupyterhub"})", 20, 600) +
      counter(R"(pod:container_cpu_usage:sum{pod="proxy-76cdb9db6-22rhk"})", 0, 600) +
      counter(R"(jupyterhub_server_spawn_duration_seconds_bucket{le="+Inf",status="success"})", 2, 600) + "# EOF\n");
  const test::Scratch scratch;
  const std::string saved = scratch.path("saved.json");
  REQUIRE(test::spawncast({"fetch", server.url() + "/graph" + window(900), "-o", saved}).status == 0);
  CHECK_FALSE(contains(io::read_file(saved), "alice"));
  const auto recording = analysis::read_recording(saved);
  CHECK(recording.control_plane.at(0).cores->value == 2);
  CHECK(mean(recording.control_plane[0].busy_cores, t0, t0 + 600) == Approx(0.75));
  CHECK(recording.control_plane[0].busy_cores.spans.back().to.value == t0 + 600);
  CHECK(mean(recording.listed_objects, t0, t0 + 600) == Approx(70));
  CHECK(mean(recording.workload_cores.at("hub"), t0, t0 + 600) == Approx(0.5));
  CHECK(recording.workload_cores.contains("proxy"));
  CHECK(recording.control_plane_memory.peak() == Approx(6000).epsilon(0.03));
  CHECK(recording.workload_memory.at("hub").peak() == Approx(12000).epsilon(0.03));
  CHECK(recording.spawn_histogram.at(0).count == 1200);
  CHECK(recording.fingerprint == analysis::read_recording(server.tarball()).fingerprint);
}

TEST_CASE("prometheus: a window beyond 11,000 points comes back whole") {
  const test::Prometheus server(counter(R"(apiserver_request_total{verb="GET"})", 3, 24000) + "# EOF\n");
  const auto recording = analysis::read_recording(server.url() + window(24000) + "&step=1s");
  CHECK(recording.api_gets.spans.size() == 24000 / 15);
  CHECK(mean(recording.api_gets, t0, t0 + 24000) == Approx(3));
}

TEST_CASE("prometheus: TLS is verified, and an empty result is an error") {
  const test::Prometheus server(counter("apiserver_request_total", 3, 60) + "# EOF\n",
                                test::Prometheus::Transport::https);
  const test::Scratch scratch;
  const std::string out = scratch.path("out.json");
  const auto untrusted = test::spawncast({"fetch", server.url() + window(60), "-o", out});
  CHECK(untrusted.status == 2);
  CHECK(contains(untrusted.err, "--ca-file"));
  const auto empty = test::spawncast(
      {"fetch", server.url(), "--ca-file", server.ca_file(), "--end", "2020-01-01T01:00:00Z", "-o", out});
  CHECK(empty.status == 2);
  CHECK(contains(empty.err, "empty result from 2020-01-01T00:00:00Z"));
  CHECK(std::filesystem::is_empty(scratch.path()));
  CHECK(test::spawncast({"fetch", server.url() + window(60), "--ca-file", server.ca_file(), "-o", out}).status == 0);
}

TEST_CASE("prometheus: a damaged database, or no promtool, is an error") {
  const test::Prometheus server(counter("apiserver_request_total", 3, 60) + "# EOF\n");
  const std::string bytes = io::read_file(server.tarball());
  CHECK(contains(test::refusal("prometheus.tgz", bytes.substr(0, bytes.size() / 2)), "prometheus.tgz: cut short"));

  const test::Scratch scratch;
  const auto without = test::execute({"env", "PATH=" + scratch.path(), test::program(), "inspect", server.tarball()});
  CHECK(without.status == 2);
  CHECK(contains(without.err, "on PATH"));

  REQUIRE(test::execute({"tar", "xzf", server.tarball(), "-C", scratch.path()}).status == 0);
  const std::filesystem::path block = *std::filesystem::directory_iterator(scratch.path("data"));
  std::filesystem::resize_file(block / "chunks/000001", 12);
  CHECK(contains(test::refusal(scratch.path("data")), "promtool could not read it"));
}

TEST_CASE("prometheus: the lab's own snapshot agrees with its saved queries" * doctest::skip(test::no_shared_data())) {
  const auto saved = analysis::read_recording(test::shared_path("lab/u100"));
  const auto snapshot = analysis::read_recording(test::shared_path("lab/u100/prometheus-tsdb.tar.gz"));
  for (int window = 0; window < 14; ++window) {
    const double from = saved.users.at(0).arrived->value + window * 10;
    CHECK(mean(snapshot.api_requests, from, from + 10) == Approx(mean(saved.api_requests, from, from + 10)));
    CHECK(mean(snapshot.control_plane.at(0).busy_cores, from, from + 10) ==
          Approx(mean(saved.control_plane.at(0).busy_cores, from, from + 10)));
  }
}
