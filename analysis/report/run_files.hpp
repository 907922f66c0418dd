#pragma once

#include "analysis/run/result.hpp"

namespace analysis {

// A row for each user, and for each moment, of the first replication.
std::string users_csv(const Result& result);
std::string timeline_csv(const Timeline& timeline);

}  // namespace analysis
