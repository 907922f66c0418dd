#include "kubernetes/pod_names.hpp"

#include <algorithm>

namespace kubernetes {

bool is_notebook_pod(std::string_view pod) {
  return std::ranges::any_of(notebook_pod_prefixes, [&](std::string_view prefix) { return pod.starts_with(prefix); });
}

std::string owner_of(std::string_view pod) {
  if (pod.ends_with("-0")) pod.remove_suffix(2);
  for (const std::string_view prefix : notebook_pod_prefixes) {
    if (pod.starts_with(prefix)) return std::string(pod.substr(prefix.size()));
  }
  return std::string(pod.substr(pod.starts_with("nb-") ? 3 : 0));
}

std::optional<std::string> deployment_of(std::string_view pod) {
  const auto remove_generated = [&](size_t shortest, size_t longest) {
    const size_t dash = pod.find_last_not_of("bcdfghjklmnpqrstvwxz2456789");  // apimachinery's util/rand
    if (dash == std::string_view::npos || pod[dash] != '-') return false;
    const size_t length = pod.size() - dash - 1;
    pod = pod.substr(0, dash);
    return length >= shortest && length <= longest;
  };
  if (remove_generated(5, 5) && remove_generated(6, 10)) return std::string(pod);
  return std::nullopt;
}

}  // namespace kubernetes
