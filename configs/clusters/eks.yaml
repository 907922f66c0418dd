# Amazon EKS with its own machine image and VPC network plug-in.
cluster:
  provider: aws
  fee: 0.10
  control_plane: {count: 2, usual_type: managed, separate_etcd: true}
  nodes:
    visible_memory: 0.965
    reserved: {tiered_cpu: true, memory: 255Mi, memory_per_pod: 11Mi}
    system: {cpu: 195m, memory: 250Mi, pods: 5}
    pods_by_eni: true
    disk: 80Gi
    boot_time: {lognormal: {median: 90s, sigma: 0.2}}
  pulls: {parallel: unlimited, unpack: 343MB/s, disk: 128Mi/s}
  volumes: {attachers: 100, qps: 20, burst: 100}
provenance:
  cluster.volumes: {origin: documented, source: aws-ebs-csi-driver Helm chart}
  cluster.nodes.disk: {origin: documented, source: "eksctl 0.230; a managed node group and Karpenter give 20Gi"}
  cluster.nodes.visible_memory: {origin: documented, source: "2i2c's r5.xlarge nodes"}
  cluster.nodes.reserved: {origin: documented, source: amazon-eks-ami nodeadm}
  cluster.nodes.pods_by_eni: {origin: documented, source: amazon-eks-ami eni-max-pods.txt}
  cluster.nodes.system.cpu: {origin: documented, source: "2i2c's DaemonSet requests, May 2024"}
  cluster.nodes.system.memory: {origin: documented, source: "2i2c's DaemonSet requests, May 2024"}
  cluster.pulls.parallel: {origin: documented, source: amazon-eks-ami nodeadm}
  cluster.pulls.unpack: {origin: documented, source: "fitted on EKS pulls: docs/models/images.md"}
