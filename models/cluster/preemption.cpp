#include "models/cluster/preemption.hpp"

namespace models {

std::vector<PodRef> victims_on(const Node& node, const PodSpec& spec) {
  std::vector<PodRef> lower;
  Resources room = node.free;
  for (const PodRef& pod : node.pods) {
    if (pod->spec->priority >= spec.priority) continue;
    lower.push_back(pod);
    room += pod->spec->requests;
  }
  if (!spec.requests.fits_in(room)) return {};
  std::ranges::stable_sort(lower, {},
                           [](const PodRef& pod) { return std::pair(-pod->spec->priority, pod->scheduled.value); });
  std::vector<PodRef> victims;
  for (const PodRef& pod : lower) {
    if (spec.requests.fits_in(room - pod->spec->requests)) {
      room -= pod->spec->requests;
    } else {
      victims.push_back(pod);
    }
  }
  return victims;
}

void PreemptionCandidates::assess(size_t position) {
  if (position >= harms_.size()) return;
  std::optional<Harm>& harm = harms_[position];
  if (harm) ranked_.erase(*std::exchange(harm, std::nullopt));
  if (position >= nodes_.ready().size() ||
      !spec_.may_run_in(nodes_.ready()[position]->pool, nodes_.ready()[position]->zone))
    return;
  const std::vector<PodRef> victims = victims_on(*nodes_.ready()[position], spec_);
  if (victims.empty()) return;
  double sum = 0;
  for (const PodRef& pod : victims) sum += pod->spec->priority + 0x1p31;
  harm = {victims.front()->spec->priority, sum, victims.size(), -victims.front()->scheduled.value, position};
  ranked_.insert(*harm);
}

Node* PreemptionCandidates::least_harmed() {
  harms_.resize(std::max(harms_.size(), nodes_.ready().size()));
  if (!nodes_.catch_up(seen_, [this](size_t position) { assess(position); })) {
    for (size_t position = 0; position < harms_.size(); ++position) assess(position);
  }
  return ranked_.empty() ? nullptr : nodes_.ready()[std::get<4>(*ranked_.begin())];
}

}  // namespace models
