#pragma once

#include "parameters/parameter.hpp"

// How far each kind of default may be from the truth, why, and how to measure it instead.
namespace models::doubt {

inline constexpr const char* by_load_test =
    "record a load test, and run `spawncast calibrate SCENARIO --from RECORDING -o fit.yaml`";
inline constexpr const char* by_prometheus =
    "run `spawncast calibrate SCENARIO --from PROMETHEUS_URL -o fit.yaml` over a busy hour";
inline constexpr const char* by_pull_events =
    "divide an image's size by its time in `kubectl get events -A --field-selector reason=Pulled`";

inline constexpr Doubt boot{
    0.7, 4, "public reports of 2018 to 2023 put a new node at 1 to 5 times our defaults; the slowest had GPUs",
    "add a node, and time it until `kubectl get nodes --watch` shows it Ready"};
inline constexpr Doubt gpu_start{
    0.3, 3,
    "GPU nodes took 4 to 6 minutes in all on AWS (kubernetes/autoscaler 3464) and 9 on GKE (codalab-worksheets 4042)",
    "add a GPU node, and time it until `kubectl describe node` shows its GPUs as allocatable"};
inline constexpr Doubt volume{
    0.7, 5, "public reports of 2018 to 2023 put a cloud disk's attach and mount at 1 to 5 times our defaults",
    "in Prometheus, divide storage_operation_duration_seconds_sum by its _count, for each operation_name"};
inline constexpr Doubt network{
    0.3, 2, "reasoned: registries, gateways and proxies differ, and other traffic shares them", by_pull_events};
inline constexpr Doubt node_disk{0.5, 2, "the unpack rates that were fitted on GKE and on EKS differ twofold",
                                 by_pull_events};
inline constexpr Doubt shared_storage{
    0.6, 1.5, "reasoned: small files reach less than a disk's rated throughput, and a cache more",
    "time `dd` of a large file in a user's home"};
inline constexpr Doubt program_start{0.5, 3, "reasoned: extensions and start-up scripts lengthen it", by_load_test};
inline constexpr Doubt container{0.6, 3, "reasoned: runtimes and network plug-ins differ", by_load_test};
inline constexpr Doubt browser{0.5, 3, "reasoned: pages in Red Hat's 300-user test took from 3 to 16 s", by_load_test};
inline constexpr Doubt controller{0.5, 2, "reasoned: it has not been timed on this platform", by_load_test};
inline constexpr Doubt service_cpu{
    0.25, 2, "a hub of 2020 took up to twice our default for each user, and current ones about a quarter",
    "in Prometheus, divide the service's container_cpu_usage_seconds_total by its requests over a rush"};
inline constexpr Doubt api_cpu{
    0.5, 5, "Red Hat's control plane took about 3 to 5 times our defaults for a write, a pod and a node",
    by_prometheus};
inline constexpr Doubt api_read_cpu{0.5, 12, "Red Hat's control plane took about 12 times our default for a read",
                                    by_prometheus};
inline constexpr Doubt etcd{0.5, 8, "etcd's guidance allows commits of up to 25 ms",
                            "in Prometheus, read etcd_disk_backend_commit_duration_seconds"};
inline constexpr Doubt resident{0.3, 4, "reasoned: from a small Go server to a Python one",
                                "run `kubectl top pods` when it is idle"};
inline constexpr Doubt retry{0.5, 3, "reasoned: people differ in how soon they try again",
                             "read the gaps between one user's attempts in the hub's log"};
inline constexpr Doubt pipeline{0.5, 3, "reasoned: it has not been timed",
                                "compare a step's own time with its pod's in `argo get`"};

}  // namespace models::doubt
