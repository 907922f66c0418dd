# Red Hat OpenShift Service on AWS, classic: the control plane and the infra nodes are in your account, and Red Hat
# chooses their size.
extends: [openshift]
cluster:
  provider: aws
  control_plane: {usual_type: m5.2xlarge}
  infra: {count: 3, usual_type: r5.xlarge}
  nodes: {disk: 300Gi}
subscriptions:
  rosa: {counts: cores, each: 4, hourly_price: 0.171}
provenance:
  subscriptions: {origin: documented, source: "third-party notes of October 2026 that quote AWS's price list"}
