# Workbench runs beside the sessions, on every server.
cluster:
  nodes: {reserved: {cpu: 2, memory: 2Gi}}
  pools:
    workbench-hosts: null
    postgres: {allocatable: {cpu: 2}}  # nothing is reserved on these
    file-server: {allocatable: {cpu: 2}}
provenance:
  cluster.nodes.reserved.cpu: {origin: documented, source: "Posit's reference architectures: two to six cores for Workbench"}
