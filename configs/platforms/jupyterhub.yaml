# JupyterHub with KubeSpawner, as the zero-to-jupyterhub Helm chart installs it.
images:
  network-tools: {size: 12MB, startup: 0.1s}
cluster:
  pulls: {pre_puller: true}
platform:
  services:
    hub:
      # A login and a start make 0.4 s, a little under the 0.5 to 1 s at which a hub of 2020 saturated.
      request_cpu: 50ms
      per_server: 0.3m
      per_spawn: 1m
      recorded_as: hub
      single_process: true
  requests:
    login: {service: hub, weight: 2}
    create_claim: {service: hub, calls: [create]}
    start: {service: hub, weight: 4, calls: [create]}
    add_route: {service: hub, weight: 2}
    stop: {service: hub, weight: 2, calls: [delete]}
  journey:
    login: {think: {lognormal: {median: 3s, sigma: 0.3}}, send: [login]}
    spawn: {starts_server: true}
    jupyterlab: {think: {lognormal: {median: 3s, sigma: 0.3}}}
  spawner:
    first_start: [create_claim]
    start: [start]
    on_ready: [add_route]
    stop: [stop]
    back_off: true
    concurrent_limit: 64
    start_timeout: 300s
    http_timeout: 30s
    failure_limit: 5
  pod:
    home: volume
    scheduling: pack
    requests: {memory: 1Gi}
    sidecars:
      block-cloud-metadata: {image: network-tools, init: true}
  culler: {timeout: 1h, every: 10m}
provenance:
  cluster.pulls.pre_puller: &chart {origin: documented, source: "zero-to-jupyterhub 4.3 values.yaml, JupyterHub and KubeSpawner"}
  platform.spawner: *chart
  platform.pod: *chart
  platform.culler: *chart
  platform.services.hub.per_server: {origin: documented, source: "JupyterHub's capacity planning guide: 4% at 100 to 150 users"}
  platform.services.hub.single_process: {origin: documented, source: "zero-to-jupyterhub 4.3: the hub's Deployment has one replica"}
