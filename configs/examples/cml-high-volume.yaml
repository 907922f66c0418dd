version: 1
description: The flows that Cloudera has verified, from 250 pods in a namespace to an upgrade at 100 nodes
# The flows and their sizes are Cloudera's. Machines, pod sizes, the image and the data to back up are assumed.
platform:
  preset: cml
  services:
    web: {pools: [infra]}
cluster:
  preset: eks
  pools:
    cpu: {type: m5.2xlarge, min: 1, max: 100}
    infra: {type: m5.2xlarge, min: 2, max: 2, taints: [infra]}
images:
  runtime: {size: 3GB, layers: 10}
users:
  # One user submits 250 jobs at once: first under the default quota, then with OVERRIDE_PODQUOTA=250.
  default-quota: &burst
    kind: job
    count: 1
    sessions: 250
    arrival: {every: 1s}
    start: 10m
    image: runtime
    requests: {cpu: 2, memory: 8Gi}
    session: 20m
    retries: 0
  override: {<<: *burst, start: 90m, quota: {pods: 250}, retries: 3}
  scientists: {count: 200, arrival: {within: 10m}, start: 5h, image: runtime, requests: {cpu: 2, memory: 8Gi}, session: 3h}
  experiments:
    {kind: experiment, namespace_of: scientists, count: 50, arrival: {within: 10m}, start: 5h, image: runtime, session: 20m}
  models: &standing
    {kind: model, namespace_of: scientists, count: 3, arrival: {every: 10s}, image: runtime, session: 12h}
  applications: {<<: *standing, kind: application}
events:
  refused-250: {at: 10m, for: 15m, observe: true}
  override-250: {at: 90m, for: 15m, observe: true}
  scale-up: {at: 3h, resize: {pool: cpu, min: 100}}
  suspend: {at: 3h30m, suspend: true}
  resume: {at: 3h45m, resume: true}
  backup: {at: 4h40m, backup: {data: 100GB, offline: true}}
  upgrade: {at: 6h, upgrade: {surge: 10}}
  scale-down: {at: 9h, resize: {pool: cpu, min: 1, max: 1}}
run:
  duration: 10h
objectives:
  groups.override.failed: "<= 0"
  groups.scientists.failed: "<= 0"
  events.resume.duration: "<= 10m"
