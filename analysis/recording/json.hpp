#pragma once

#include "kubernetes/objects.hpp"

namespace analysis::recording {
using kubernetes::not_json;
}  // namespace analysis::recording
