# Kubeflow Notebooks with Istio and multi-user Pipelines. No test of it has been recorded.
images:
  istio-proxy: {size: 260MB, startup: 2s}
platform:
  poll_interval: 8s
  collections: {notebooks: {}, stateful_sets: {}, services: {allocates_address: true}, virtual_services: {}}
  services:
    web-app: {request_cpu: 20ms, recorded_as: jupyter-web-app-deployment}
  requests:
    notebooks: {service: web-app, calls: [get, list, list]}  # an access review, then one user's namespace
    form: {service: web-app, calls: [get x3, list x3]}
    create_claim: {service: web-app, calls: [get, create]}
    start: {service: web-app, calls: [get, update]}
  journey:
    login: {think: {lognormal: {median: 5s, sigma: 0.3}}, send: [notebooks]}
    form: {think: {lognormal: {median: 10s, sigma: 0.5}}, send: [form]}
    spawn: {starts_server: true}
    jupyterlab: {think: {lognormal: {median: 5s, sigma: 0.3}}}
  spawner: {owner: stateful_set, first_start: [create_claim], start: [start], status: [notebooks], stop: [start]}
  quota: {over_pods: wait, over_amounts: wait}  # the StatefulSet controller keeps trying
  controllers:
    notebook:
      on_first_start: [create services, create virtual_services]
      on_start: [update stateful_sets]
      on_pod_change: [update notebooks]
      shows_readiness: true  # the web app reads the Notebook's status
      events: 11
  pod:
    home: volume
    requests: {cpu: 500m, memory: 1Gi}
    sidecars:
      istio-proxy:
        image: istio-proxy
        readiness: {delay: 1s, period: 2s}
        requests: {cpu: 100m, memory: 128Mi}
  per_user:
    pods: 0  # 2 before Pipelines 2.15: an artifact server and a visualization server
    requests: {cpu: 250m, memory: 256Mi}
provenance:
  platform.per_user: {origin: documented, source: "kubeflow/pipelines 2.15, and its issues 9555 and 5493"}
  platform.spawner.owner: {origin: documented, source: "Kubeflow's notebook controller"}
