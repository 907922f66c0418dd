# Google Kubernetes Engine, Standard.
cluster:
  provider: gcp
  fee: 0.10
  control_plane: {usual_type: managed}
  nodes:
    visible_memory: 0.98
    reserved: {tiered_cpu: true, tiered_memory: true}
    system: {cpu: 454m, memory: 656Mi, pods: 9}
    disk: 100Gi
    boot_time: {lognormal: {median: 90s, sigma: 0.2}}
  pulls: {parallel: 3}
provenance:
  cluster.nodes.visible_memory: {origin: documented, source: "2i2c's n2-highmem-4 nodes"}
  cluster.nodes.reserved: {origin: documented, source: "GKE's node sizing rules, which 2i2c's nodes bear out"}
  cluster.nodes.system: {origin: documented, source: "2i2c's DaemonSet requests, May 2024"}
  cluster.nodes.disk: &api {origin: documented, source: "GKE's API reference"}
  cluster.pulls.parallel: *api
