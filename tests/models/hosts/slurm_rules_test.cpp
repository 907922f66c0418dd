// Expected values follow from slurm.conf(5) and SchedMD's Scheduling Configuration Guide.
#include "models/hosts/slurm_rules.hpp"

#include <doctest/doctest.h>

namespace {

using namespace models::slurm;  // NOLINT(google-build-using-namespace)
using sim::minutes;
using Starts = std::vector<Start>;

constexpr sim::Duration never = sim::Duration::infinite();
const std::vector<Partition> one{{"all", {true, true}}};
const Backfill usual{minutes(1440), minutes(1), 500};

models::Resources cpus(double count, double gibibytes = 0) {
  return models::Resources::of({count}, sim::gibibytes(gibibytes));
}
Job job(double count, sim::Duration limit = never, size_t partition = 0) { return {partition, cpus(count), limit}; }
// Of eight CPUs.
Host host(double busy, sim::Time until = never, size_t pool = 0) {
  return {pool, cpus(8 - busy, 32), {{cpus(busy), until}}};
}

Starts main_of(const std::vector<Job>& queue, std::vector<Host> hosts, const std::vector<Partition>& partitions = one,
               int depth = 100) {
  return main_pass(queue, hosts, partitions, {}, depth);
}
Starts backfill_of(const std::vector<Job>& queue, std::vector<Host> hosts, const Backfill& backfill = usual) {
  return backfill_pass(queue, hosts, one, {}, backfill);
}

}  // namespace

TEST_CASE("Slurm's main pass stops at the first job of a partition that cannot start") {
  CHECK(main_of({job(2), job(8), job(1)}, {host(2)}) == Starts{{0, 0}});
  CHECK(main_of({{0, cpus(1, 33)}, job(1)}, {host(0)}).empty());
}

TEST_CASE("a blocked Slurm partition holds back another only on the nodes that they share") {
  const std::vector<Job> queue{job(8, never, 0), job(1, never, 1)};
  const std::vector<Host> hosts{host(4, never, 0), host(2, never, 1)};
  CHECK(main_of(queue, hosts, {{"a", {true, false}}, {"b", {true, true}}}) == Starts{{1, 1}});
  CHECK(main_of(queue, hosts, {{"a", {true, true}}, {"b", {false, true}}}).empty());
}

TEST_CASE("a Slurm pass looks no deeper than it is told") {
  const std::vector<Job> queue(5, job(1));
  CHECK(main_of(queue, {host(0)}, one, 3).size() == 3);
  CHECK(backfill_of(queue, {host(0)}, {minutes(1440), minutes(1), 2}).size() == 2);
}

TEST_CASE("Slurm takes the fullest node that a job fits on") {
  CHECK(main_of({job(2), job(2), job(2)}, {host(0), host(5), host(7)}) == Starts{{0, 1}, {1, 0}, {2, 0}});
}

TEST_CASE("backfill starts a later job only if its limit ends before the blocked job's turn") {
  const std::vector<Job> queue{job(8, minutes(30)), job(1, minutes(90)), job(1, never), job(1, minutes(50))};
  CHECK(backfill_of(queue, {host(4, minutes(60))}) == Starts{{3, 0}});
}

TEST_CASE("backfill reserves the node that is free first, all of it, and leaves the others open") {
  const std::vector<Job> queue{job(6, minutes(30)), job(1, minutes(600))};
  CHECK(backfill_of(queue, {host(5, minutes(60)), host(4, minutes(120))}) == Starts{{1, 1}});
  CHECK(backfill_of(queue, {host(5, minutes(60))}).empty());  // though both would fit together
}

TEST_CASE("each blocked job gets a reservation of its own, after those before it") {
  const std::vector<Host> hosts{host(4, minutes(60)), host(4, minutes(100))};
  // The second waits for the other node if the first is long, and follows it on the same node if it is short.
  CHECK(backfill_of({job(8, minutes(120)), job(8, minutes(10)), job(1, minutes(110))}, hosts).empty());
  CHECK(backfill_of({job(8, minutes(20)), job(8, minutes(10)), job(1, minutes(110))}, hosts) == Starts{{2, 1}});
}

TEST_CASE("a job whose turn lies beyond the backfill window is not protected") {
  const std::vector<Job> queue{job(8, minutes(30)), job(1, never)};
  CHECK(backfill_of(queue, {host(4, minutes(1440))}).empty());
  CHECK(backfill_of(queue, {host(4, minutes(1441))}) == Starts{{1, 0}});
  CHECK(backfill_of(queue, {host(4, never)}) == Starts{{1, 0}});
}

TEST_CASE("a coarse backfill resolution misses a gap") {
  const std::vector<Job> queue{job(8, minutes(30)), job(1, minutes(70))};
  CHECK(backfill_of(queue, {host(4, minutes(100))}) == Starts{{1, 0}});
  CHECK(backfill_of(queue, {host(4, minutes(100))}, {minutes(1440), minutes(60), 500}).empty());
}

TEST_CASE("a Slurm job goes to the first partition that allows it, and takes its default limit") {
  const std::vector<Partition> partitions{{"short", {true, false}, minutes(60), minutes(20)},
                                          {"long", {true, true}, minutes(600)}};
  CHECK(choose_partition(partitions, {true, true}, minutes(60)) == 0);
  CHECK(choose_partition(partitions, {true, true}, minutes(61)) == 1);
  CHECK(choose_partition(partitions, {false, true}, never) == 1);
  CHECK(!choose_partition(partitions, {true, true}, minutes(601)));
  CHECK(time_limit_in(partitions[0], never) == minutes(20));
  CHECK(time_limit_in(partitions[1], never) == minutes(600));
  CHECK(time_limit_in(partitions[1], sim::seconds(61)) == minutes(2));
}
