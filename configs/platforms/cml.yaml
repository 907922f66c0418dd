# Cloudera Machine Learning (Cloudera AI). It is closed source and no test of it has been recorded.
platform:
  caveat: >-
    Cloudera ML is closed source and no test of it has been recorded: its requests, CPU costs, sidecar and polling are
    assumed, and the times of suspend, resume and upgrade leave out Cloudera's own steps.
  poll_interval: 5s
  services:
    web: {replicas: 3, request_cpu: 20ms, requests: {cpu: 1, memory: 2Gi}}
  requests:
    page: {service: web, weight: 2}
    create_namespace: {service: web, calls: [create x5]}
    start: {service: web, weight: 4, calls: [get x2, create x4]}  # a secret, a service, an ingress and the pod
    status: {service: web, calls: [get]}
    stop: {service: web, weight: 2, calls: [delete x4]}
  journey:
    login: {think: {lognormal: {median: 4s, sigma: 0.3}}, send: [page]}
    project: {think: {lognormal: {median: 6s, sigma: 0.4}}, send: [page]}
    spawn: {starts_server: true}
    editor: {think: {lognormal: {median: 3s, sigma: 0.3}}, send: [page]}
  spawner:
    first_start: [create_namespace]
    start: [start]
    status: [status]
    stop: [stop]
    failure_rate: 3%
  quota: {pods: 50, over_pods: refuse, over_amounts: wait, override: OVERRIDE_PODQUOTA}
  kinds:
    session: {}
    job: {interactive: false, restarts: false}
    experiment: {interactive: false, restarts: false}
    model: {interactive: false}
    application: {interactive: false, restart_delay: 5m, manual_restart: 30m}
  pod:
    home: shared
    requests: {cpu: 1, memory: 2Gi}
    sidecars:
      logs: {requests: {cpu: 50m, memory: 64Mi}}
  culler: {timeout: 60m, every: 1m, max_age: 7d}
  verified: {by: Cloudera, nodes: 100, pods_in_namespace: 250}
provenance:
  platform.verified: &volume {origin: documented, source: "Cloudera's page on high-volume workloads"}
  platform.spawner.failure_rate: *volume
  platform.quota.override: *volume
  platform.quota.pods: {origin: documented, source: "a third party's test of CML 1.5.2; not confirmed in Cloudera's manual"}
  platform.quota.over_amounts: {origin: documented, source: "Cloudera's manual 1.5.4, quota management"}
  platform.culler.timeout: {origin: documented, source: "IDLE_MAXIMUM_MINUTES in a public CML launch script"}
  platform.kinds.application.restart_delay: {origin: documented, source: "Cloudera's manual, application restarts"}
