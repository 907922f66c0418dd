# OpenShift 4.11 reserved fixed amounts on every node.
cluster:
  nodes:
    reserved: {formula: none}
provenance:
  cluster.nodes.reserved: {origin: documented, source: machine-config-operator kubelet templates}
