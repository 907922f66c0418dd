# OpenShift 4, self-managed on AWS. Workers reserve by their size, as from 4.21.
fits: [red-hat-300-users]
cluster:
  control_plane:
    usual_type: m6i.2xlarge
    max_in_flight: 4000
    event_retention: 3h
    memory_use:
      per_node: {value: 40Mi, range: [15Mi, 75Mi], basis: "Red Hat's sizing table, at 60% use, implies 75Mi for all of a node's programs"}
      others: 5Gi  # operators, monitoring and the network
  controller_manager: {qps: 150, burst: 300}
  nodes:
    visible_memory: 0.96516
    reserved: {formula: openshift, cpu: 500m, memory: 1Gi}
    system: {cpu: 264m, memory: 808Mi, pods: 12}
    max_pods: 250
    disk: 120Gi
    boot_time: {lognormal: {median: 4m, sigma: 0.15}}
  pulls: {parallel: unlimited, parallel_layers: 6}
  volumes: {attachers: 100, qps: 20, burst: 100}
provenance:
  cluster.volumes: {origin: documented, source: aws-ebs-csi-driver Helm chart}
  cluster.control_plane.max_in_flight: {origin: documented, source: cluster-kube-apiserver-operator defaultconfig.yaml}
  cluster.control_plane.event_retention: {origin: documented, source: cluster-kube-apiserver-operator defaultconfig.yaml}
  cluster.controller_manager: {origin: documented, source: cluster-kube-controller-manager-operator defaultconfig.yaml}
  cluster.nodes.visible_memory: {origin: documented, source: "m6i.2xlarge nodes in Red Hat's 300-user test"}
  cluster.nodes.system.cpu: {origin: documented, source: "a node in Red Hat's 300-user test"}
  cluster.nodes.system.memory: {origin: documented, source: "a node in Red Hat's 300-user test"}
  cluster.nodes.reserved: {origin: documented, source: machine-config-operator kubelet templates}
  cluster.nodes.max_pods: {origin: documented, source: machine-config-operator kubelet templates}
  cluster.pulls: {origin: documented, source: machine-config-operator kubelet templates and containers/image}
