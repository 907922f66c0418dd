version: 1
description: A teaching week on a university's JupyterHub, with three pools, sliced GPUs and NFS homes. It is invented
run: {start: Mon 00:00, duration: 7d, time_zone: America/Chicago}
platform:
  preset: jupyterhub
  pod: {home: shared}
  spawner: {concurrent_limit: 100, start_timeout: 15m}
  culler: {timeout: 30m}
  services:
    hub: {pools: [core], requests: {cpu: 1, memory: 2Gi}}
cluster:
  preset: gke
  volumes: {shared_size: 2Ti}
  pools:
    core: {type: n2-standard-4, min: 2, taints: [core]}
    cpu:
      type: n2-highmem-8
      min: 2
      max: 30
      pre_pull: [datascience]
      schedule_resizes: true
      schedule: {"Mon-Thu 09:35": 8, "Mon-Thu 10:15": 2, "Tue,Thu 12:35": 10, "Tue,Thu 13:15": 2}
    gpu:
      type: n1-highmem-8
      gpus: 1
      gpu_model: t4
      time_slices: 4
      max: 20
      taints: [nvidia.com/gpu]
      pre_pull: [torch]
      schedule_resizes: true
      schedule: {"Wed,Fri 14:15": 11, "Wed,Fri 15:15": 0}
images:
  datascience: {size: 4GB}
  torch: {size: 12GB, base: datascience}
users:
  intro:
    arrival:
      timetable:
        programming: {at: "Mon,Wed 10:00", within: 10m, course: programming, students: 350, share: 85%}
        data: {at: "Tue,Thu 10:00", within: 10m, course: data-8, students: 250, share: 85%}
        homework: {at: Sun 19:00, within: 4h, course: data-8, students: 250, share: 30%}
    image: datascience
    requests: {memory: 1Gi}
    limits: {memory: 2Gi}
    session: 80m
    abandon: 70%
  statistics:
    count: 120
    arrival:
      timetable: {"Tue,Thu 13:00": {within: 10m, share: 85%}}
    image: datascience
    requests: {cpu: 500m, memory: 4Gi}
    session: 100m
    abandon: 70%
  machine-learning:
    count: 40
    arrival:
      timetable: {"Wed,Fri 15:00": {within: 10m, share: 90%}}
    image: torch
    requests: {cpu: 1, memory: 8Gi, gpus: 1}
    pools: [gpu]
    session: 2h
    abandon: 70%
objectives:
  time_to_ready.p90: "<= 90s"
  users.failed: "<= 0"
