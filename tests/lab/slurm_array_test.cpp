#include <doctest/doctest.h>

#include "io/file.hpp"
#include "tests/lab/slurm_server.hpp"
#include "tests/support/odd_sweep.hpp"

using test::contains;

TEST_CASE_FIXTURE(test::OddSweep,
                  "slurm: the array's shards merge to a local sweep, and missing ones can be submitted later") {
  const test::Finished emitted = sweep({"--emit", "slurm", "--shards", "4", "--cpus", "2", "--out", "my $shards"});
  const std::string script = scratch.write("sweep.sh", emitted.out);
  const test::Finished lint = test::execute({"shellcheck", script});
  CHECK_MESSAGE(lint.status == 0, lint.out);
  const test::Slurm slurm({.cpus = 4});

  slurm.submit({"--array=2", script}, scratch.path());
  REQUIRE_MESSAGE(slurm.wait_for_empty_queue(), slurm.logs());
  CHECK(contains(run({"merge", "my $shards"}).err, "shards 1,3-4 of 4 are missing"));

  const std::string job = slurm.submit({script}, scratch.path());
  REQUIRE_MESSAGE(slurm.wait_for_empty_queue(), slurm.logs());
  CHECK(slurm.run({"squeue", "-h", "-t", "all", "-j", job, "-o", "%K %T %C", "-S", "i"}).out ==
        "1 COMPLETED 2\n2 COMPLETED 2\n3 COMPLETED 2\n4 COMPLETED 2\n");
  CHECK(contains(io::read_file(scratch.path("slurm-" + job + "_2.out")), "Resuming with 2 of 2 points finished"));
  CHECK((run({"merge", "my $shards", "--format", "json"}).out == sweep({"--format", "json"}).out));
  CHECK(unharmed());
}

TEST_CASE_FIXTURE(test::OddSweep, "slurm: a cancelled task, submitted again, goes on from its finished points") {
  arguments = {"sweep", "openshift-ai-300", "--vary", "users=281..300", "--replications", "4"};
  const std::string out = scratch.path("out");
  const std::string script = scratch.write("sweep.sh", sweep({"--emit", "slurm", "--shards", "1", "--out", out}).out);
  const test::Slurm slurm({});
  const std::string first = slurm.submit({script}, scratch.path());
  REQUIRE(test::eventually([&] { return std::filesystem::exists(out + "/points/20.json"); }));
  slurm.run({"scancel", first});
  const std::string job = slurm.submit({"--dependency=afterany:" + first, script}, scratch.path());
  REQUIRE_MESSAGE(slurm.wait_for_empty_queue(), slurm.logs());
  CHECK(contains(io::read_file(scratch.path("slurm-" + job + "_1.out")), "Resuming with"));
  CHECK(run({"merge", out}).out == sweep().out);
}
