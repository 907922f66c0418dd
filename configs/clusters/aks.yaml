# Azure Kubernetes Service from 1.29, on the Standard tier with the overlay network.
cluster:
  preset: aks
  provider: azure
  fee: 0.10
  control_plane: {usual_type: managed}
  nodes:
    visible_memory: 0.98
    reserved: {formula: aks}
    system: {cpu: 350m, memory: 600Mi, pods: 7}
    max_pods: 250
    disk: 128Gi
    disk_by_cpu: true
    boot_time: {lognormal: {median: 3m, sigma: 0.2}}
  pulls: {parallel: unlimited}
  volumes:
    spans_zones: true
    attachers: 1000
    qps: 50
    burst: 100
    attach_time:
      value: {lognormal: {median: 25s, sigma: 0.3}}
      range: [8s, 190s]
      basis: disks attached in 30 to 145 s in reports of 2018 to 2023
autoscaling:
  cluster_autoscaler: {enforce_min: true, expander: random}
provenance:
  cluster.nodes.reserved: &docs {origin: documented, source: "AKS documentation, August 2026"}
  cluster.nodes.max_pods: *docs
  cluster.nodes.disk: *docs
  cluster.nodes.disk_by_cpu: *docs
  cluster.volumes.spans_zones: *docs
  autoscaling: *docs
