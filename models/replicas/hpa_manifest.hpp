#pragma once

#include "io/document.hpp"
#include "models/replicas/hpa_rules.hpp"

namespace models {

// Every HorizontalPodAutoscaler among the documents, also within a List, with the API server's defaults filled in.
// Reads autoscaling/v1 with its annotations, v2beta1, v2beta2 and v2. A document with `maxReplicas` at its top is
// taken as a bare `spec`. Throws ValueError.
std::vector<HpaSpec> read_hpas(const std::vector<io::Node>& documents);

}  // namespace models
