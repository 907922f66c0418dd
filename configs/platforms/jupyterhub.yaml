# JupyterHub with KubeSpawner, as the zero-to-jupyterhub Helm chart installs it.
images:
  network-tools: {size: 12MB, startup: 0.1s}
cluster:
  pulls: {pre_puller: true}
platform:
  services:
    hub:
      single_process: true
      recorded_as: hub
      request_cpu:
        value: 12.4ms
        range: [9.3ms, 25ms]
        basis: "runs in the lab differ by a quarter; a slower processor or an OAuth authenticator may double it"
      idle_cpu: 4m
      per_server:  # listing pods and events every 10 s, and an activity report every 5 min
        value: 0.11m
        range: [0.05m, 0.2m]
        basis: "the lab's hub took 0.045m to 0.085m without activity reports, and a hub of 2020 took 0.19m"
      event_loop:
        blocked:
          value: 0.15
          range: [0.05, 0.6]
          basis: "SQLite on the lab's local disk; reasoned: a network disk or a database server takes longer"
        cold: 0.3
        call_timeout: 3s
        call_retries_for: 30s
      memory_use:
        base: {value: 156Mi, range: [120Mi, 240Mi], basis: "mybinder.org's hub holds about a third more than the lab's"}
        per_server: {value: 262Ki, range: [140Ki, 400Ki], basis: "a hub of 2020 held 570 MiB with 3,000 servers"}
    proxy:
      single_process: true
      recorded_as: proxy
      request_cpu: 9ms
      per_server: 0.1m  # notebooks' traffic
      memory_use: {base: 45MB, per_server: {value: 100KB, range: [30KB, 1MB], basis: "reasoned: it follows open websockets"}}
  # A user costs the hub 8 units of request_cpu. Weights and turns were measured: docs/models/jupyterhub.md.
  requests:
    forward: {service: proxy}  # a page, with its redirects and assets
    login: {service: hub, weight: 1.75, turns: 13}
    click: {service: hub, weight: 0.15, weight_per_server: 0.0008, turns: 3}  # counts the servers; all that a 429 costs
    prepare: {service: hub, weight: 1.6, turns: 3}  # tokens and an OAuth client
    create_claim: {service: hub, weight: 0.3, calls: [create]}  # tried at every start
    start: {service: hub, weight: 0.9, calls: [create]}
    progress: {service: hub, weight: 0.017, weight_per_event: 0.00004, turns: 2}  # sorts and scans all pod events
    add_route: {service: hub, weight: 1.3, turns: 9}  # with the server's first calls to the hub
    oauth: {service: hub, weight: 2, turns: 6}
    stop: {service: hub, weight: 1, turns: 3, calls: [delete]}
  journey:
    login: {think: {lognormal: {median: 3s, sigma: 0.3}}, send: [forward, login]}
    spawn: {starts_server: true, send: [click]}
    jupyterlab: {think: {lognormal: {median: 3s, sigma: 0.3}}}
  spawner:
    start: [prepare, create_claim, start]
    progress: [progress]
    finish: [add_route]
    open: [forward, oauth]
    stop: [stop]
    recovery_timeout: 10s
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
  platform.services.hub: &lab {origin: documented, source: "measured on JupyterHub 5.4.6: docs/models/jupyterhub.md"}
  platform.requests: *lab
  platform.requests.stop: {origin: assumed}
  platform.services.hub.request_cpu: &fit {origin: calibrated, source: "the lab's runs of 100 and 200 users"}
  platform.services.hub.memory_use: *fit
  platform.services.hub.event_loop.call_timeout: *chart
  platform.services.hub.event_loop.call_retries_for: *chart
  platform.services.proxy.request_cpu: *lab
  platform.services.proxy.memory_use.base: {origin: documented, source: "JupyterHub's capacity planning guide: 47 to 65 MB"}
  platform.services.hub.single_process: {origin: documented, source: "zero-to-jupyterhub 4.3: the hub's Deployment has one replica"}
