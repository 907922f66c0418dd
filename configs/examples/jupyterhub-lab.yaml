version: 1
description: The project's lab, a real JupyterHub on one 2-core machine with 40 emulated nodes
platform:
  preset: jupyterhub
  services:
    # The machine is known, so the preset's ranges for other machines do not apply.
    hub:
      request_cpu: 12.4ms
      per_server: 0.065m  # the runs end before a server's second activity report
      event_loop: {blocked: 0.15}
      memory_use: {base: 156Mi, per_server: 262Ki}
    proxy: {request_cpu: 9ms, per_server: 0}
  journey:
    login: {think: 0s}
    jupyterlab: null  # the recorded time ends when the server is ready
  pod:
    home: none
    sidecars: {block-cloud-metadata: null, network-tools: {init: true}}
  culler: {timeout: never}
  spawner: {restart_time: 12s, silence: 20s}  # 1 s to exit, 10 s of delay and 1 s to load
cluster:
  preset: kubernetes
  control_plane:
    count: 1
    cpu: 2
    memory: 24Gi
    costs: {base: 25m, per_node: 0.6m, per_pod: 0.01m, read: 2ms, write: 5ms, listed_object: 20us}
  # The emulated kubelets wait one drawn time and then report the pod Ready.
  kubelet: {sandbox_time: {lognormal: {median: 8s, sigma: 0.3}}, container_time: 0s, relist: 0s}
  pools:
    nodes: {cpu: 32, memory: 128Gi, min: 40, max: 40}
images:
  emulated: {size: 1MB, startup: 0s}
users:
  students:
    count: 200
    arrival: {every: 0.4s}
    image: emulated
    session: 24h
    patience: 180s
    patience_each_step: true
    abandon: 100%  # a user who gives up does not stop the server
    retries: 100
    retry_delay: 10s
run: {hold: 10s}
provenance:
  cluster.kubelet.sandbox_time: {origin: documented, source: "the lab's own configuration"}
  cluster.control_plane.costs: &fit {origin: calibrated, source: "the lab's runs of 100 and 200 users"}
  platform.services.hub.request_cpu: *fit
  platform.services.hub.memory_use: *fit
