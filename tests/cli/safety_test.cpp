// Leaks, lost output, and answers that depend on where a value came from.
#include <filesystem>

#include <doctest/doctest.h>

#include "io/file.hpp"
#include "io/text.hpp"
#include "tests/support/paths.hpp"

namespace {

namespace fs = std::filesystem;
using test::contains;

struct Safety {
  Safety() { fs::copy(test::source_path("tests/cases/safety"), scratch.path()); }

  // A line of the shell, run among the cases. `s` is the program, and $J a small class on JupyterHub.
  test::Finished shell(const std::string& line) const {
    return test::execute(
        {"bash", "-c",
         "set -o pipefail; cd " + io::shell_words({scratch.path()}) + "; s() { " + io::shell_words({test::program()}) +
             " \"$@\"; }; J='jupyterhub-class --replications 5 --set users.students.count=40'; " + line});
  }
  std::string read(const std::string& name) const { return io::read_file(scratch.path(name)); }
  bool exists(const std::string& name) const { return fs::exists(scratch.path(name)); }

  test::Scratch scratch;
};

std::string after_first_line(const std::string& text) { return text.substr(text.find('\n')); }

}  // namespace

TEST_CASE("an address is shown without its credentials, however it is mistyped") {
  CHECK(io::without_credentials("https://me:pw@host:9090/p?api_key=k&start=1h&step=5s#t") ==
        "https://host:9090/p?start=1h&step=5s");
  CHECK(io::without_credentials("me:pw@host:9090") == "host:9090");
  CHECK(io::without_credentials("http:/me:p/w#@host") == "http:/host");
  CHECK(io::without_credentials("host/?token=k") == "host/");
  CHECK(io::without_credentials("http://me:p?w=x@host") == "http://HIDDEN");
  CHECK(io::without_credentials("data/me@2x.csv") == "data/me@2x.csv");
}

TEST_CASE_FIXTURE(Safety, "no error repeats a credential") {
  for (const char* line : {"s run 'http://me:s3cret@127.0.0.1/a.yaml?key=s3cret'", "s inspect me:s3cret@127.0.0.1:1",
                           "s inspect http://me:1/s3cret@127.0.0.1", "s run $J --token s3cret",
                           "s run $J --password=s3cret", "s run $J http://me:s3cret@127.0.0.1",
                           "s run $J --set users.students.arrival.trace=http://me:s3cret@127.0.0.1/t.csv"}) {
    const test::Finished finished = shell(line);
    INFO(line, ": ", finished.err);
    CHECK(finished.status == 2);
    CHECK_FALSE(contains(finished.out + finished.err, "s3cret"));
  }
  CHECK(shell("s run $J --format json | sed 's|\"spawncast run|& http://me:s3cret@127.0.0.1|' > old.json; "
              "s report old.json --format json --report r.md > new.json; ! grep s3cret r.md new.json")
            .status == 0);
}

TEST_CASE_FIXTURE(Safety, "files are written even if nobody reads the output" * doctest::test_suite("long")) {
  CHECK(shell("s size $J --format json -o d.yaml --report d.html 2>&1 | head -c 1").status == 0);
  CHECK(shell("s run $J --format json --out r 2>&1 | head -c 1").status % 3 == 0);
  CHECK(shell("s sweep $J --vary users=5,9 --format json --out w 2>&1 | true").status == 0);
  for (const char* name : {"d.yaml", "d.html", "r/result.json", "r/users.csv", "w/result.json"}) CHECK(exists(name));
}

TEST_CASE_FIXTURE(Safety, "an output that cannot be written is refused before the work") {
  for (const char* line : {"s size $J -o d.yaml --report t.csv/r.html", "s size $J -o d.yaml --out t.csv",
                           "s size $J -o d.md --report ./d.md", "s run $J --out d.yaml --report t.csv/r.html",
                           "s size workbench.yaml -o workbench.yaml"}) {
    const test::Finished finished = shell(line);
    INFO(line, ": ", finished.err);
    CHECK(finished.status == 2);
    CHECK(finished.out.empty());
    CHECK_FALSE((exists("d.yaml") || exists("d.md")));
  }
}

TEST_CASE_FIXTURE(Safety, "a folder holds one command's whole output, and the user's files stay" *
                              doctest::test_suite("long")) {
  REQUIRE(shell("s size $J --users 30,40 --set 'objectives.time_to_ready.p90=<= 60s' --set "
                "sizing.strategies=placeholders --out d")
              .status == 0);
  REQUIRE(exists("d/users-30.helm.yml"));
  REQUIRE(shell("cp d/users-30.yaml d/users-30-mine.yaml; echo x > d/notes.txt; chmod 600 d/users-40.yaml; "
                "s size $J --set sizing.strategies=fixed --out d")
              .status == 0);
  CHECK(shell("ls d").out ==
        "notes.txt\nusers-30-mine.yaml\nusers-40.README.md\nusers-40.helm.yml\nusers-40.pools.sh\nusers-40.yaml\n");
  CHECK(shell("stat -c %a d/users-40.yaml").out == "600\n");

  CHECK(contains(shell("s run $J --out d").err, "holds the output of `size`"));
  CHECK(contains(shell("echo '# mine' >> d/users-40.yaml; s size $J --out d").err, "is not as spawncast wrote it"));
  CHECK(read("d/users-40.yaml").ends_with("# mine\n"));
  CHECK(shell("mkdir own; echo roster > own/users.csv; s run $J --out own").status == 2);
  CHECK(shell("ls -A own; cat own/*").out == "users.csv\nroster\n");
  CHECK(shell("s run $J --out r; s sweep $J --vary users=5 --out r").status == 2);
  CHECK(shell("s sweep $J --vary users=5 --out w; s run $J --out w").status == 2);
}

TEST_CASE_FIXTURE(Safety, "a run that fails to write one file leaves the earlier output whole") {
  const std::string before = shell("s run $J --out r >/dev/null; ls -A r; cat r/*").out;
  CHECK(shell("ulimit -f 20; s run $J --seed 2 --out r").status == 1);
  CHECK((shell("ls -A r; cat r/*").out == before));
}

TEST_CASE_FIXTURE(Safety, "a file that is named twice is read each time as it would be alone") {
  CHECK(contains(shell("s check one-file-twice.yaml").err, "time_s"));
  const test::Finished manifest = shell(
      "s check one-file-twice.yaml --set deployments.web.load=null --set deployments.web.autoscaler.manifest=t.csv");
  CHECK(manifest.status == 2);
  CHECK(contains(manifest.err, "holds no HorizontalPodAutoscaler"));
}

TEST_CASE_FIXTURE(Safety, "a resolved scenario keeps its fit, its draws and its files" * doctest::test_suite("long")) {
  const std::string load = " --replications 3 --set users.testers.count=400 --set users.testers.arrival.every=1s";
  const test::Finished resolved = shell("s check openshift-ai-300 --resolved > r.yaml; s run r.yaml" + load);
  CHECK(contains(resolved.out, "Extrapolated"));
  CHECK(after_first_line(resolved.out) == after_first_line(shell("s run openshift-ai-300" + load).out));
  const std::string traced =
      " jupyterhub-class --set users.students.arrival.trace=t.csv --set 'events.e={at: 1s, capacity_outage: {}}'";
  const test::Finished moved =
      shell("mkdir away; s check --resolved" + traced + " > away/r.yaml; cd away; s run r.yaml");
  CHECK(moved.err.empty());
  CHECK(after_first_line(moved.out) == after_first_line(shell("s run" + traced).out));
}

TEST_CASE_FIXTURE(Safety,
                  "size answers the same whether a value is given or is the default" * doctest::test_suite("long")) {
  const auto advice = [&](const std::string& arguments) {
    const std::string out = shell("s size --users 6 " + arguments).out;
    return after_first_line(out.substr(0, out.find("What to change")));
  };
  const std::string plain = advice("workbench.yaml");
  CHECK(contains(plain, "one server, on 1 x m6i.4xlarge"));
  CHECK(advice("workbench.yaml --set sizing.headroom=auto --set cluster.manager=balancer --set "
               "cluster.control_plane.count=0") == plain);
  REQUIRE(shell("s check workbench.yaml --resolved > r.yaml").status == 0);
  CHECK(advice("r.yaml") == plain);
}

TEST_CASE_FIXTURE(Safety, "Slurm's pools grow for jobs of any size, and Karpenter is refused there") {
  CHECK(contains(shell("s run slurm.yaml --set autoscaling.kind=karpenter").err, "Karpenter runs only on Kubernetes"));
  // Each job takes a whole CPU, so 30 need four nodes of 8, however little they ask for.
  CHECK(shell("s run slurm.yaml --set users.all.requests.cpu=100m --set 'objectives.users.failed=<= 0' "
              "--set 'objectives.pools.main.nodes.peak=>= 4' --set 'objectives.pools.main.seats=<= 8' --replications 1")
            .status == 0);
}

TEST_CASE_FIXTURE(Safety, "limit lifts a Deployment's timeout with that timeout, and names it once") {
  const std::string out = shell("s limit deployment.yaml --replications 2 --up-to 20").out;
  CHECK(contains(out, "a longer timeout for its requests"));
  CHECK(out.find("request timeout (") == out.rfind("request timeout ("));
  CHECK(contains(out, "Nothing else breaks up to 20 users"));
}

TEST_CASE_FIXTURE(Safety, "users' text cannot control the terminal or a spreadsheet" * doctest::test_suite("long")) {
  for (const char* line : {"s inspect esc-steps.csv", "s check odd.yaml", "s check odd.yaml --resolved",
                           "s explain odd.yaml", "s check odd.yaml --set $'users.\\e[1m.x=1'",
                           "s run odd.yaml --format json", "s run odd.yaml --format markdown",
                           "s sweep odd.yaml --vary users=5,9 --format csv", "s compare odd.yaml odd.yaml --format csv",
                           "s limit odd.yaml --up-to 30", "s run odd.yaml --out r --report r.html; cat r/* r.html"}) {
    const test::Finished finished = shell(line);
    const std::string shown = finished.out + finished.err;
    INFO(line);
    CHECK(shown.size() > 40);
    CHECK(shown.find_first_of("\x1b\a") == std::string::npos);
    CHECK_FALSE(contains(shown, "\u009b"));
  }
  CHECK(contains(read("r/users.csv"), "\"'=HYPERLINK("));
}
