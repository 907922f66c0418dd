#include "models/cluster/cluster.hpp"
#include "models/cluster/scoring.hpp"
#include "tests/support/scenarios.hpp"

namespace {

using namespace models;

// kube-scheduler's own search, one node after another.
Node* search(const Cluster& cluster, const PodSpec& spec, size_t& position, size_t wanted, sim::Stream& ties) {
  const std::vector<Node*>& nodes = cluster.nodes.ready();
  std::vector<Node*> best;
  int best_score = -1;
  for (size_t seen = 0; seen < nodes.size() && wanted > 0; ++seen) {
    if (++position >= nodes.size()) position = 0;
    Node& node = *nodes[position];
    if (!spec.requests.fits_in(node.free)) continue;
    --wanted;
    const Resources& allocatable = cluster.config.pools[node.pool].allocatable;
    const sim::Bytes shared =
        cluster.registry.images[0].size * cluster.registry.holders[0] / static_cast<double>(nodes.size());
    const int score = node_score(spec.scoring, allocatable - node.free + spec.requests, node.unstated, allocatable,
                                 image_locality(node.images->has(0) ? shared : sim::Bytes{}, 1));
    if (score > best_score) best.clear();
    best_score = std::max(best_score, score);
    if (score == best_score) best.push_back(&node);
  }
  return best.empty() ? nullptr : best[ties.below(static_cast<uint32_t>(best.size()))];
}

}  // namespace

TEST_CASE("scoring only what changed chooses the node that scoring everything would") {
  const analysis::Study study = test::study(
      test::bare, {"cluster.pools.main={min: 0, max: 400, warm: false}", "images.a.size=900MB", "users.all.image=a"});
  const sim::Kernel kernel;
  Observer nobody;
  std::array specs{study.scenario.groups[0].largest_pod(), study.scenario.groups[0].largest_pod()};
  specs[1].requests[Resource::cpu] = 5000;
  specs[1].scoring = Scoring::pack;
  Cluster cluster(study.scenario.cluster, study.scenario.images, {0, 0}, nobody, {});
  std::array tables{NodeScores(specs[0], cluster), NodeScores(specs[1], cluster)};
  sim::Stream random(1);
  size_t position = 0;
  int placed = 0;
  for (int step = 0; step < 20000; ++step) {
    const std::vector<Node*>& ready = cluster.nodes.ready();
    if (ready.empty() || (random.chance(0.03) && cluster.nodes.headroom(0) > 0)) cluster.nodes.add_running(0);
    Node& any = *ready[random.below(static_cast<uint32_t>(ready.size()))];
    if (random.chance(0.02)) any.images->preload(0);
    if (random.chance(0.7) && !any.pods.empty()) cluster.release(*PodRef(any.pods.back()));
    if (random.chance(0.015)) cluster.nodes.cordon(any);

    const size_t kind = random.chance(0.1) ? 1 : 0;
    const size_t wanted = 1 + random.below(150);
    size_t own_position = position;
    sim::Stream ties(step);
    sim::Stream own_ties(step);
    Node* expected = search(cluster, specs[kind], position, wanted, ties);
    REQUIRE(tables[kind].choose(own_position, wanted, own_ties) == expected);
    REQUIRE(own_position == position);
    if (expected == nullptr) continue;
    const auto pod = std::make_shared<Pod>();
    pod->spec = &specs[kind];
    cluster.place(pod, *expected);
    ++placed;
  }
  CHECK(placed > 5000);
}
