#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace kubernetes {

// What OpenShift AI, Open Data Hub and KubeSpawner put before the user's name.
inline constexpr std::array<std::string_view, 3> notebook_pod_prefixes{"jupyter-nb-", "jupyterhub-nb-", "jupyter-"};

bool is_notebook_pod(std::string_view pod);
// The user that a pod is named after: alice for jupyter-nb-alice-0 or nb-alice-0.
std::string owner_of(std::string_view pod);
// hub for hub-76cdb9db6-22rhk; nothing for a pod that is not named the way a Deployment names them.
std::optional<std::string> deployment_of(std::string_view pod);

}  // namespace kubernetes
