version: 1
description: A week of a campus JupyterHub with 3,000 registered users, two lectures and a few GPUs
run:
  start: Mon 00:00
  duration: 7d
platform:
  preset: jupyterhub
  pod: {home: shared}
  spawner: {start_timeout: 10m}
cluster:
  preset: gke
  pools:
    users:
      type: n2-highmem-8
      min: 1
      max: 40
      schedule: {"Tue,Thu 09:45": 10, "Tue,Thu 10:30": 1}  # warm for the lecture
      schedule_resizes: true
    gpu: {type: g2-standard-8, min: 0, max: 20, taints: [gpu]}
autoscaling:
  placeholders:
    spare: {like: lecture, count: 20}
images:
  base: {size: 1.5GB}
  datascience: {size: 4GB, base: base}
  deep-learning: {size: 9GB, base: datascience}
users:
  coursework:
    count: 2700
    arrival:
      # UC Berkeley's DataHub, 23 January to 19 March 2023: mean users on each weekday, out of 12,257.
      # At least a quarter came on the busiest day; a second visit by one in five is assumed, as are the hours.
      daily: {visits: 0.3, days: [2935, 2919, 3017, 2494, 2143, 1155, 1371]}
    image: datascience
    profiles:
      small: {weight: 85, requests: {memory: 1Gi}, limits: {memory: 2Gi}}
      large: {weight: 14, requests: {cpu: 500m, memory: 4Gi}, limits: {memory: 8Gi}}
      gpu: {weight: 1, image: deep-learning, requests: {cpu: 4, memory: 16Gi, gpus: 1}, pools: [gpu]}
    # Berkeley's servers of autumn 2018 ran this long, less the hour that the culler waits.
    session: {quantiles: {0: 5m, 0.3: 30m, 0.55: 90m, 0.69: 150m, 0.83: 270m, 0.9: 390m, 0.97: 750m, 1: 22h}}
    abandon: 80%
    usage: &usage
      cpu: {lognormal: {median: 0.1, sigma: 1}}
      memory: {lognormal: {median: 350Mi, sigma: 0.5}}
      working: {exponential: 10m}
      idle: {exponential: 10m}
  lecture:
    count: 300
    arrival:
      timetable: {"Tue,Thu 10:00": {within: 10m, share: 80%}}
    image: datascience
    requests: {memory: 1Gi}
    limits: {memory: 2Gi}
    session: 80m
    abandon: 80%
    usage: *usage
objectives:
  time_to_ready.p90: "<= 60s"
  users.failed: "<= 5"
