# Posit Workbench with RStudio Pro sessions. As it stands, the Launcher sends them to Kubernetes or Slurm; the files
# in workbench/ change it for other clusters. Whatever has no provenance below is assumed.
cluster:
  # Each has a standby, so that none is a single point of failure. Set one to null if you have it already.
  pools:
    workbench-hosts: {type: m6i.xlarge, min: 2, taints: [support]}
    postgres: {type: m6i.large, min: 2, taints: [support]}
    file-server: {type: m6i.large, min: 2, taints: [support]}
  volumes: {shared_throughput: 90MB/s}  # about an m6i.large's link
platform:
  caveat: >-
    Posit Workbench is closed source and no recording of it was available: its start times, the load on its services
    and the supporting machines are assumed. Confirm them with a load test.
  poll_interval: 2s
  services:
    rserver: {replicas: 2, usable_cores: 2, request_cpu: 20ms, per_server: 2m}
    postgres: {usable_cores: 2, request_cpu: 2ms, per_server: 0.2m}
  requests:
    sign_in: {service: rserver, weight: 5}
    home: {service: rserver, weight: 2}
    start: {service: rserver, weight: 5, calls: [create x2]}  # a Job and a Service, under Kubernetes
    status: {service: rserver, weight: 0.5}
    stop: {service: rserver, weight: 2, calls: [delete]}
    query: {service: postgres, weight: 5}
  journey:
    sign_in: {think: {lognormal: {median: 3s, sigma: 0.3}}, send: [sign_in, query]}
    home: {think: {lognormal: {median: 3s, sigma: 0.3}}, send: [home, query]}
    launch: {starts_server: true}
    ide: {think: {lognormal: {median: 3s, sigma: 0.3}}}
  spawner:
    start: [start, query]
    status: [status]
    stop: [stop, query]
  pod:
    home: shared
    thread_cpu: 1
    do_not_disrupt: true
  culler: {timeout: 2h, every: 1m, suspends: true}
sizing:
  architectures:
    single-server: {title: one server, preset: single-server, manager: balancer}
    load-balanced: {title: a load-balanced cluster, preset: load-balanced, manager: balancer, min_nodes: 2}
    kubernetes: {title: the Launcher on Kubernetes, preset: eks, manager: kubernetes}
    slurm: {title: the Launcher on Slurm, preset: slurm, manager: slurm}
provenance:
  platform.pod.thread_cpu: {origin: documented, source: "Posit's scaling lesson: one core for each single-threaded session"}
  platform.pod.home: &architectures {origin: documented, source: "Posit Workbench's reference architectures"}
  platform.culler.timeout: &idle {origin: documented, source: "Posit Workbench's admin guide: session-timeout-minutes"}
  platform.culler.suspends: *idle
  sizing.architectures: *architectures
