version: 1
description: A working day of 50 analysts on Posit Workbench. The team and its habits are invented
run:
  start: Mon 08:00
platform:
  preset: workbench
cluster:
  preset: load-balanced  # or single-server, slurm, or a Kubernetes such as eks
  pools:
    servers: {type: r6a.4xlarge, min: 4}
images:
  r-session: {size: 3GB}  # on plain servers only its startup time counts
users:
  novice:
    count: 40
    arrival: {within: 1h}
    image: r-session
    limits: {cpu: 1, memory: 4Gi}  # their profile
    time_limit: 12h  # for Slurm
    session: {uniform: [4h, 8h]}
    usage:
      memory: {quantiles: {0: 300Mi, 0.5: 1Gi, 0.9: 2.5Gi, 1: 4Gi}}
      working: {exponential: 10m}
      idle: {lognormal: {median: 15m, sigma: 1.2}}  # one pause in 25 is long enough to be suspended
  power:
    count: 10
    sessions: 2
    session_gap: {exponential: 20m}
    arrival: {within: 1h}
    image: r-session
    limits: {cpu: 4, memory: 24Gi}
    time_limit: 12h
    session: {uniform: [5h, 8h]}
    usage:
      threads: 4
      memory: {quantiles: {0: 1Gi, 0.5: 6Gi, 0.9: 16Gi, 1: 24Gi}}
      working: {exponential: 15m}
      idle: {lognormal: {median: 20m, sigma: 1.2}}
sizing:
  team:
    workflows: settled
    # uptime: 99.9%
    # growth: 50%
    # existing: [kubernetes]
objectives:
  time_to_ready.p90: "<= 60s"
  users.failed: "<= 0"
  usage.slowdown.mean: "<= 1.1"
  usage.out_of_memory: "<= 0"
