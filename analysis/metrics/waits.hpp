#pragma once

#include "models/observations/observations.hpp"

namespace analysis {

// All that is said of one of models::wait_names, in their order.
struct WaitKind {
  const char* meaning;  // after `Mean time`
  const char* label;    // in a chart
};

inline constexpr WaitKind wait_kinds[] = {{"in the browser", "in the browser"},
                                          {"waiting for pages and requests", "pages and requests"},
                                          {"waiting to try again after a 429", "retrying after a 429"},
                                          {"waiting to try again after an error", "retrying after an error"},
                                          {"waiting for controllers to create the pod", "controllers making the pod"},
                                          {"waiting for a node", "waiting for a node"},
                                          {"waiting for the volume", "attaching the volume"},
                                          {"waiting for images", "pulling images"},
                                          {"waiting for containers, probes and the program", "starting containers"},
                                          {"between Ready and being told", "ready, until the next poll"},
                                          {"waiting for room in a quota", "over the quota"}};
static_assert(std::size(wait_kinds) == models::wait_names.size());

}  // namespace analysis
