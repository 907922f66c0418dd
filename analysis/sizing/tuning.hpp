#pragma once

#include "analysis/sizing/candidate.hpp"

// Settings that cost little or nothing, which are changed only when a run points at them.
namespace analysis {

// For one that is too small: the same design with more of what held it back. Nothing if no allowed setting did.
std::optional<Design> remedy(const Space& space, const Candidate& candidate);
// The same for one whose own pool is ample, so that any wait for a node is in another pool.
std::optional<Design> remedy_in_other_pools(const Space& space, const Candidate& candidate);
// And for one that should have had seats to spare: small notebooks can leave no node with room for a large one.
std::optional<Design> with_twice_the_nodes(const Space& space, const Candidate& candidate);

// For one that passes: a spawn limit that was raised, brought down to half as much again as it used.
std::optional<Design> with_tighter_spawn_limit(const Space& space, const Candidate& candidate);
// And fewer replicas of the services that keep nodes running, where they are mostly idle.
std::optional<Design> with_fewer_replicas(const Space& space, const Candidate& candidate);

}  // namespace analysis
