#pragma once

// The files that make a design real. They are only written: nothing here touches a cluster.
#include <map>

#include "analysis/study/study.hpp"

namespace analysis {

// For the zero-to-jupyterhub chart, to go after the user's own values. Empty for another platform.
std::string helm_values_of(const Study& designed);

// By the end of their names, such as `pools.sh`, with a `README.md` that also lists the `other_changes`.
std::map<std::string, std::string> deployment_files(const Study& designed, const std::string& stem,
                                                    const std::string& summary, const models::Names& other_changes);

}  // namespace analysis
