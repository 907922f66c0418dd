# OpenShift 4, self-managed on AWS. Reservations are those of 2022, before automatic sizing.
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
    reserved: {cpu: 500m, memory: 1Gi}
    system: {cpu: 264m, memory: 808Mi, pods: 12}
    max_pods: 250
    boot_time: {lognormal: {median: 4m, sigma: 0.15}}
  pulls: {parallel: unlimited, parallel_layers: 6}
provenance:
  cluster.control_plane.max_in_flight: {origin: documented, source: cluster-kube-apiserver-operator defaultconfig.yaml}
  cluster.control_plane.event_retention: {origin: documented, source: cluster-kube-apiserver-operator defaultconfig.yaml}
  cluster.controller_manager: {origin: documented, source: cluster-kube-controller-manager-operator defaultconfig.yaml}
  cluster.nodes.visible_memory: {origin: documented, source: "m6i.2xlarge nodes in Red Hat's 300-user test"}
  cluster.nodes.system.cpu: {origin: documented, source: "a node in Red Hat's 300-user test"}
  cluster.nodes.system.memory: {origin: documented, source: "a node in Red Hat's 300-user test"}
  cluster.nodes.reserved: {origin: documented, source: machine-config-operator kubelet templates}
  cluster.nodes.max_pods: {origin: documented, source: machine-config-operator kubelet templates}
  cluster.pulls: {origin: documented, source: machine-config-operator kubelet templates and containers/image}
