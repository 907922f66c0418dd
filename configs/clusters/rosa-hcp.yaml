# Red Hat OpenShift Service on AWS with a hosted control plane, which has no infra nodes.
extends: [rosa]
cluster:
  fee: 0.25
  control_plane: {usual_type: managed}
  infra: {count: 0}
  nodes:
    reserved: {formula: none}
provenance:
  cluster.fee: {origin: documented, source: "third-party notes of October 2026 that quote AWS's price list"}
  cluster.nodes.reserved: {origin: documented, source: machine-config-operator kubelet templates}
