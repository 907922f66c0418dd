#include "tests/lab/kubernetes_server.hpp"

#include <fmt/core.h>

#include "io/text.hpp"

namespace test {

using Words = std::vector<std::string>;

bool no_kubernetes() { return folder_on_path("kube-apiserver").empty(); }

Kubernetes::Kubernetes() {
  const std::vector<int> ports = free_ports(3);
  const std::string etcd = fmt::format("http://127.0.0.1:{}", ports[0]);
  const std::string peer = fmt::format("http://127.0.0.1:{}", ports[1]);
  const std::string api = fmt::format("https://127.0.0.1:{}", ports[2]);
  const std::string key = scratch_.path("server.key");
  const std::string certificate = scratch_.path("server.crt");
  output_of({"openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", "-addext",
             "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate});
  const std::string token(io::trim(output_of({"openssl", "rand", "-hex", "16"})));
  const std::string kubeconfig = scratch_.write("kubeconfig", fmt::format(R"(
apiVersion: v1
kind: Config
current-context: lab
clusters: [{{name: lab, cluster: {{server: "{}", certificate-authority: server.crt}}}}]
users: [{{name: admin, user: {{token: "{}"}}}}]
contexts: [{{name: lab, context: {{cluster: lab, user: admin}}}}]
)",
                                                                          api, token));

  etcd_.emplace(Words{"etcd", "--name=lab", "--data-dir=" + scratch_.path("etcd"), "--listen-client-urls=" + etcd,
                      "--advertise-client-urls=" + etcd, "--listen-peer-urls=" + peer,
                      "--initial-advertise-peer-urls=" + peer, "--initial-cluster=lab=" + peer},
                [&] { return execute({"etcdctl", "--endpoints=" + etcd, "endpoint", "health"}).status == 0; });
  // Endpoints may not hold a loopback address, so the API server must not publish its own.
  api_server_.emplace(
      Words{"kube-apiserver", "--bind-address=127.0.0.1", fmt::format("--secure-port={}", ports[2]),
            "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--etcd-servers=" + etcd,
            "--service-cluster-ip-range=127.16.0.0/16", "--tls-cert-file=" + certificate,
            "--tls-private-key-file=" + key,
            "--token-auth-file=" + scratch_.write("tokens.csv", token + ",admin,admin,system:masters\n"),
            "--authorization-mode=RBAC", "--service-account-issuer=" + api, "--service-account-key-file=" + key,
            "--service-account-signing-key-file=" + key},
      [&] { return kubectl({"get", "--raw", "/readyz"}).status == 0; });
  // Pods are refused until their namespace has its service account.
  controllers_.emplace(Words{"kube-controller-manager", "--kubeconfig=" + kubeconfig, "--secure-port=0",
                             "--leader-elect=false", "--controllers=job,serviceaccount"},
                       [&] { return kubectl({"get", "serviceaccount", "default"}).status == 0; });
}

Finished Kubernetes::kubectl(const Words& arguments) const {
  Words words{"kubectl", "--kubeconfig=" + scratch_.path("kubeconfig"), "--cache-dir=" + scratch_.path("cache")};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return execute(words);
}

}  // namespace test
