version: 1
description: OpenShift AI on a company's own servers in three rooms, with Ceph, infra nodes and GPUs. It is invented
run: {start: Mon 08:30}
platform:
  preset: openshift-ai
  services:
    dashboard: {replicas: 3, pools: [infra]}
cluster:
  preset: bare-metal
  zones: [room1, room2, room3]
  control_plane: {count: 3, cpu: 16, memory: 64Gi}
  pools:  # add a price, in dollars an hour, to see a server's share of the month
    workers: {cpu: 128, memory: 512Gi, min: 12}
    gpu: {cpu: 64, memory: 512Gi, gpus: 4, gpu_model: a100, gpu_memory: 80Gi, mig: 2g.20gb, min: 6, taints: [gpu]}
    infra: {cpu: 16, memory: 128Gi, min: 3, taints: [infra]}
    ceph: {cpu: 32, memory: 128Gi, min: 3, taints: [storage]}
subscriptions:  # add your yearly_price to each
  openshift: {counts: nodes}
  openshift-ai: {counts: nodes}
  ai-accelerator: {counts: gpus}
images:
  science: {size: 4GB}
  cuda: {size: 14GB}
users:
  analysts:
    count: 260
    arrival: {within: 45m}
    image: science
    session: {uniform: [4h, 8h]}
    profiles:
      small: {weight: 70, requests: {cpu: 1, memory: 8Gi}}
      medium: {weight: 30, requests: {cpu: 3, memory: 24Gi}}
  modellers:
    count: 40
    arrival: {within: 45m}
    image: cuda
    session: {uniform: [4h, 8h]}
    pools: [gpu]
    requests: {cpu: 4, memory: 32Gi, gpus: 1}
objectives:
  time_to_ready.p90: "<= 4m"
  users.failed: "<= 0"
