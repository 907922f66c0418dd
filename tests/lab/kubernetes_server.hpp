#pragma once

#include <optional>

#include "tests/lab/server.hpp"

namespace test {

// Give tests that use it `* doctest::skip(test::no_kubernetes())`.
bool no_kubernetes();

// The etcd, kube-apiserver and kube-controller-manager on PATH, on 127.0.0.1. There is no node, so no pod starts.
class Kubernetes {
 public:
  Kubernetes();

  // As the administrator of this cluster, whatever the user's own kubeconfig says.
  Finished kubectl(const std::vector<std::string>& arguments) const;

 private:
  Scratch scratch_;
  std::optional<Server> etcd_;
  std::optional<Server> api_server_;
  std::optional<Server> controllers_;
};

}  // namespace test
