#include "io/error.hpp"
#include "tests/support/faults.hpp"

using models::Unit;
using test::bare;
using test::contains;
using test::within;

using test::faults;

TEST_CASE("quantities read as Kubernetes and Go write them, and as people do") {
  const std::vector<std::tuple<const char*, Unit, double>> cases{
      {"1h30m", Unit::seconds, 5400},        {"2 min", Unit::seconds, 120},   {"250ms", Unit::seconds, 0.25},
      {"4Gi", Unit::bytes, 4294967296},      {"2.76GB", Unit::bytes, 2.76e9}, {"1G", Unit::bytes, 1e9},
      {"995622387", Unit::bytes, 995622387}, {"500m", Unit::cores, 0.5},      {"20%", Unit::share, 0.2},
      {"1Gbit/s", Unit::bandwidth, 125e6},   {"1e3", Unit::count, 1000}};
  for (const auto& [text, unit, value] : cases) {
    CAPTURE(text);
    CHECK(parse_value(text, unit) == within(1e-12, value));
    CHECK(parse_value(write_value(value, unit), unit) == within(1e-4, value));
  }
  for (const char* text : {"", "4", "4m", "NaN", "1,5Gi", "4Gi2", "1e999Gi"})
    CHECK_THROWS_AS(parse_value(text, Unit::bytes), models::ValueError);
}

TEST_CASE("every fault is reported at once, with its place, its cause and a way out") {
  const std::string text = faults(R"(cluster:
  pools:
    main: {type: m6i.2xlarg, min: 5, max: 2}
images:
  science: {size: 2GB}
users:
  students:
    count: -3
    arrival: {within: 5m}
    image: sience
    requests: {memory: 4}
    sesion: 1h
objectives:
  time_to_redy.p90: "<= 1m"
)");
  CHECK(text ==
        "test.yaml:3:18: cluster.pools.main.type: m6i.2xlarg is unknown; did you mean m6i.2xlarge?\n"
        "test.yaml:3:43: cluster.pools.main.max: 2 is below min, 5; raise it or lower min\n"
        "test.yaml:8:12: users.students.count: -3 is below the least allowed, 0\n"
        "test.yaml:10:12: users.students.image: sience is unknown; did you mean science?\n"
        "test.yaml:11:24: users.students.requests.memory: 4 has no unit; did you mean 4Gi?\n"
        "test.yaml:12:5: users.students.sesion: unknown key; did you mean session?\n"
        "test.yaml:14:21: objectives.time_to_redy.p90: time_to_redy.p90 is unknown; did you mean time_to_ready.p90?");
}

TEST_CASE("values that would hang or mislead are refused") {
  for (const char* setting :
       {"platform.poll_interval=0s", "users.all.count=1e9", "users.all.count=2.5", "users.all.abandon=80",
        "users.all.arrival=5m", "users.all.arrival={every: 1s, within: 5m}", "users.all.session={uniform: [2h, 1h]}",
        "users.all.limits.cpu=0.5", "users.all.arrival.timetable={Mon 25:00: 5m}", "objectives.users.failed=0",
        "cluster.preset=oke", "version=2"}) {
    CAPTURE(setting);
    CHECK_FALSE(faults(bare, {setting}).empty());
  }
  CHECK(contains(faults(bare, {"users.al.count=5"}), "did you mean all?"));
}

TEST_CASE("layers merge by name, a choice is replaced whole, and null removes") {
  const analysis::Study study =
      test::study("openshift-ai-300", {"users.testers.arrival.within=5m", "platform.polls.progress=null",
                                       "cluster.pools.notebooks.cpu=16", "objectives.spawn_wait.p50=>= 1s"});
  const models::GroupConfig& group = study.scenario.groups.at(0);
  CHECK(group.count == 300);
  CHECK(group.arrival.as<models::arrival::Within>()->window.value == 300);
  CHECK(names_of(study.scenario.platform.journey.polls) == models::Names{"dashboard"});
  const models::Machine& machine = study.scenario.cluster.pools.at(0).machine;
  CHECK(machine.cpu.value == 16);
  CHECK_FALSE(machine.prices.on_demand);  // no m6i has 16 CPUs and 32 GiB
  CHECK(study.objectives.size() == 3);
}

TEST_CASE("each value knows where it came from, and an override drops its calibration") {
  const auto origin = [](const char* key, const test::Settings& settings = {}) {
    return name_of(test::study("openshift-ai-300", settings).parameters.find(key)->provenance.origin);
  };
  CHECK(origin("users.testers.count") == "user");
  CHECK(origin("cluster.controller_manager.qps") == "documented");
  CHECK(origin("users.testers.patience") == "assumed");
  CHECK(origin("cluster.volumes.mount_time") == "calibrated");
  const analysis::Study changed = test::study("openshift-ai-300", {"cluster.volumes.mount_time=3s"});
  for (const size_t index : {1, 2}) {
    const models::Draw draw{index};
    CHECK(analysis::Study::load("", changed.layers, &draw).scenario.cluster.volumes.mount_time.mean().value == 3);
  }
}

TEST_CASE("the resolved scenario of every example loads to itself") {
  for (const std::string& name : models::Layers::examples()) {
    CAPTURE(name);
    const std::string text = io::to_yaml(test::study(name).parameters.resolved);
    CHECK(io::to_yaml(test::study(text).parameters.resolved) == text);
  }
}

TEST_CASE("a machine given by its shape has no price, so the cost is unknown rather than zero") {
  const analysis::Estimate cost =
      test::run(bare, {"cluster.preset=openshift", "cluster.control_plane.cpu=4"}).metrics["cost.total"];
  CHECK_FALSE(cost.interval);
  CHECK(contains(cost.unknown_because, "cluster.control_plane.price"));
  const analysis::Result priced =
      test::run(bare, {"cluster.control_plane.price=2", "cluster.fee=0.5", "run.duration=2h"});
  CHECK(priced.metrics.value("cost.total") == within(1e-9, 2 * (1 + 3 * 2 + 0.5)));
}
