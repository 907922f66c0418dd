#include "tests/lab/slurm_server.hpp"

#include <doctest/doctest.h>

#include "io/file.hpp"

using test::contains;

TEST_CASE("slurm: the lab's cluster has the size that was asked for, runs jobs, and listens only on loopback") {
  const test::Slurm slurm({.cpus = 64,
                           .memory_mib = 500000,
                           .partitions = {"short Default=YES MaxTime=10", "long"},
                           .settings = {"DefMemPerCPU=100"}});
  const test::Scratch scratch;
  const std::string node = slurm.run({"scontrol", "show", "node"}).out;
  CHECK(contains(node, "CPUTot=64"));
  CHECK(contains(node, "RealMemory=500000"));
  REQUIRE(slurm.addresses().size() == 2);
  for (const std::string& address : slurm.addresses()) CHECK(address.starts_with("127.0.0.1:"));

  const std::string job =
      slurm.submit({"-c", "48", "-p", "long", "-o", "out", "--wrap", "echo $SLURM_CPUS_PER_TASK $SLURM_MEM_PER_CPU"},
                   scratch.path());
  REQUIRE_MESSAGE(slurm.wait_for_empty_queue(), slurm.logs());
  CHECK_MESSAGE(contains(slurm.run({"scontrol", "show", "job", job}).out, "JobState=COMPLETED"), slurm.logs());
  CHECK(io::read_file(scratch.path("out")) == "48 100\n");
  slurm.submit({"--wrap", "sleep 600"});
  CHECK(test::eventually([&] { return slurm.run({"squeue", "-h", "-o", "%T"}).out == "RUNNING\n"; }));
}
