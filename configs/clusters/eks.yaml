# Amazon EKS with its own machine image and VPC network plug-in.
cluster:
  fee: 0.10
  control_plane: {count: 2, usual_type: managed, separate_etcd: true}
  nodes:
    visible_memory: 0.965
    reserved: {tiered_cpu: true, memory: 255Mi, memory_per_pod: 11Mi}
    system: {cpu: 195m, memory: 250Mi, pods: 5}
    pods_by_eni: true
    boot_time: {lognormal: {median: 90s, sigma: 0.2}}
  pulls: {parallel: unlimited, unpack: 343MB/s, disk: 128Mi/s}
provenance:
  cluster.nodes.visible_memory: {origin: documented, source: "2i2c's r5.xlarge nodes"}
  cluster.nodes.reserved: {origin: documented, source: amazon-eks-ami nodeadm}
  cluster.nodes.pods_by_eni: {origin: documented, source: amazon-eks-ami eni-max-pods.txt}
  cluster.nodes.system.cpu: {origin: documented, source: "2i2c's DaemonSet requests, May 2024"}
  cluster.nodes.system.memory: {origin: documented, source: "2i2c's DaemonSet requests, May 2024"}
  cluster.pulls.parallel: {origin: documented, source: amazon-eks-ami nodeadm}
  cluster.pulls.unpack: {origin: documented, source: "fitted on EKS pulls: docs/models/images.md"}
