#include "models/cluster/node_scores.hpp"

#include "models/cluster/cluster.hpp"
#include "models/cluster/scoring.hpp"

namespace models {

int NodeScores::locality(Held held) const {
  const Registry& registry = cluster_.registry;
  sim::Bytes size;
  for (; held != 0; held &= held - 1) {
    const size_t image = *spec_.containers[std::countr_zero(held)].image;
    size += registry.images[image].size * registry.holders[image] / static_cast<double>(cluster_.nodes.ready().size());
  }
  return image_locality(size, spec_.containers.size());
}

int16_t NodeScores::score(const Node& node) {
  if (!spec_.requests.fits_in(node.free) || !spec_.may_run_in(node.pool, node.zone)) return unfit;
  Held held = 0;
  for (size_t i = 0; i < std::min<size_t>(spec_.containers.size(), 64); ++i) {
    const auto image = spec_.containers[i].image;
    if (image && node.images->has(*image)) held |= Held{1} << i;
  }
  auto known = std::ranges::find(localities_, held, &std::pair<Held, int>::first);
  if (known == localities_.end()) known = localities_.emplace(known, held, locality(held));
  const Resources& allocatable = cluster_.config.pools[node.pool].allocatable;
  const Resources requested = allocatable - node.free + spec_.requests;
  return static_cast<int16_t>(
      node_score(spec_.scoring, requested, node.unstated + spec_.unstated, allocatable, known->second));
}

[[gnu::always_inline]] inline NodeScores::Summary NodeScores::summarize(size_t from, size_t count) const {
  const int16_t* scores = &scores_[from];
  Summary summary;
  for (size_t i = 0; i < count; ++i) {
    summary.best = std::max(summary.best, scores[i]);
    summary.fitting = static_cast<int16_t>(summary.fitting + (scores[i] != unfit ? 1 : 0));
  }
  for (size_t i = 0; i < count; ++i)
    summary.tied = static_cast<int16_t>(summary.tied + (scores[i] == summary.best ? 1 : 0));
  return summary;
}

void NodeScores::update() {
  const std::vector<Node*>& nodes = cluster_.nodes.ready();
  const size_t blocks = std::max(blocks_.size(), nodes.size() / block_size + 1);
  blocks_.resize(blocks);
  scores_.resize(blocks * block_size, unfit);
  const auto rescore = [&](size_t position) {
    scores_[position] = position < nodes.size() ? score(*nodes[position]) : unfit;
  };
  const auto outdated = [&](const auto& known) { return known.first != 0 && locality(known.first) != known.second; };
  const bool caught_up = cluster_.nodes.catch_up(seen_, [&](size_t position) {
    if (position >= scores_.size()) return;
    rescore(position);
    blocks_[position / block_size] = summarize(position / block_size * block_size, block_size);
  });
  if (caught_up && std::ranges::none_of(localities_, outdated)) return;
  localities_.clear();
  for (size_t position = 0; position < scores_.size(); ++position) rescore(position);
  for (size_t block = 0; block < blocks; ++block) blocks_[block] = summarize(block * block_size, block_size);
}

Node* NodeScores::choose(size_t& position, size_t wanted, sim::Stream& ties) {
  const std::vector<Node*>& nodes = cluster_.nodes.ready();
  if (nodes.empty()) return nullptr;
  update();
  best_.clear();
  int best = 0;
  int tied = 0;
  for (size_t left = nodes.size(); left > 0 && wanted > 0;) {
    const size_t from = position + 1 < nodes.size() ? position + 1 : 0;
    size_t count = std::min({block_size - from % block_size, nodes.size() - from, left});
    Summary summary = blocks_[from / block_size];
    if (static_cast<size_t>(summary.fitting) >= wanted) {
      size_t seen = 0;
      for (size_t found = 0; seen < count && found < wanted; ++seen) found += scores_[from + seen] != unfit ? 1 : 0;
      count = seen;
    }
    if (count < block_size) summary = summarize(from, count);
    wanted -= summary.fitting;
    left -= count;
    position = from + count - 1;
    if (summary.best < best) continue;
    if (summary.best > best) {
      best_.clear();
      tied = 0;
    }
    best = summary.best;
    tied += summary.tied;
    best_.push_back({from, summary.tied});
  }
  if (tied == 0) return nullptr;
  auto skip = static_cast<int>(ties.below(tied));
  auto stretch = best_.begin();
  for (; skip >= stretch->tied; ++stretch) skip -= stretch->tied;
  size_t chosen = stretch->from;
  for (skip -= scores_[chosen] == best ? 1 : 0; skip >= 0; skip -= scores_[chosen] == best ? 1 : 0) ++chosen;
  return nodes[chosen];
}

}  // namespace models
