# Kubeflow Notebooks with Istio and multi-user Pipelines. No test of it has been recorded.
images:
  istio-proxy: {size: 260MB, startup: 2s}
platform:
  poll_interval: 8s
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
    notebook: {on_first_start: [create x2], on_start: [update], on_pod_change: [update], events: 11}
  pod:
    home: volume
    requests: {cpu: 500m, memory: 1Gi}
    sidecars:
      istio-proxy:
        image: istio-proxy
        readiness: {delay: 1s, period: 2s}
        requests: {cpu: 100m, memory: 128Mi}
  per_user:
    pods: 2
    requests: {cpu: 250m, memory: 256Mi}
provenance:
  platform.per_user: {origin: documented, source: "kubeflow/pipelines issues 9555 and 5493"}
  platform.spawner.owner: {origin: documented, source: "Kubeflow's notebook controller"}
