version: 1
description: The project's lab, a real control plane on one 2-core machine with 40 emulated nodes
platform:
  preset: custom
  poll_interval: 5s
  collections:
    claims: {size: 565B}  # ConfigMaps that stand in for volume claims
    image_list: {objects: 10}
    services: {allocates_address: true}
  api_client: {connections: 256, priority_level: global-default}  # all users share one identity
  requests:
    dashboard: {calls: [get, get, list image_list, list claims, get], optional: true}
    prepare: {calls: [create claims, create, create services], optional: true}
    start: {calls: [create]}  # the StatefulSet
    status: {calls: [get]}
    background: {calls: [get, list claims], optional: true}
  journey:
    dashboard: {send: [dashboard]}
    think: {think: 2s}
    spawn:
      starts_server: true
      recorded_as: [create_pvc, create_secret, create_service, create_statefulset, wait_ready]
  polls:
    background: {every: 20s, send: [background], waits_for_reply: true, from: session}
  spawner:
    owner: stateful_set
    start: [prepare, start]
    status: [status]
    side_effects: [create x2]  # the Service's Endpoints and EndpointSlice
    poll_waits_for_reply: true
cluster:
  preset: kubernetes
  control_plane: {count: 1, cpu: 2, memory: 24Gi, list_seats: objects}
  controller_manager: {qps: 20, burst: 30}
  kubelet:
    # The emulated kubelets wait one drawn time and then report the pod Ready.
    sandbox_time: {lognormal: {median: 8s, sigma: 0.3}}
    container_time: 0s
    relist: 0s
  nodes:
    reserved: {eviction: 0}
  pools:
    nodes: {cpu: 32, memory: 128Gi, min: 40, max: 40}
users:
  testers:
    count: 300
    arrival: {every: 0.35s}
    requests: {cpu: 1, memory: 4Gi}
    session: 24h
    patience: 24h
    retries: 0
run:
  cutoff: 330s
  hold: 30s
provenance:
  cluster.kubelet.sandbox_time: {origin: documented, source: "the lab's own configuration"}
