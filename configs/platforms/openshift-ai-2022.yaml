# Red Hat OpenShift Data Science 1.19 (odh-dashboard 2.4), entered through the Jupyter tile.
fits: [red-hat-300-users]
images:
  oauth-proxy: {size: 350MB, startup: 1s}
platform:
  poll_interval: 30s
  collections:
    cluster_role_bindings: {objects: 300}
    role_bindings: {objects: 10, per_user: 1}
    groups: {objects: 5}
    image_streams: {objects: 15}
  services:
    dashboard:
      replicas: 5
      requests: {cpu: 500m, memory: 1Gi}
      limits: {cpu: 1, memory: 2Gi}
      recorded_as: rhods-dashboard
      memory_use: {per_request: 1Mi}
    oauth:
      on_control_plane: true
      recorded_as: oauth-openshift
  requests:
    # Almost every route first checks access, uncached.
    access_check: {calls: [get, list cluster_role_bindings, list role_bindings, list groups, get]}
    login: {service: oauth, calls: [get x3, create x2]}
    config: {service: dashboard, calls: [access_check]}
    builds: {service: dashboard, calls: [access_check]}
    console_links: {service: dashboard, calls: [access_check]}
    quick_starts: {service: dashboard, calls: [access_check]}
    segment_key: {service: dashboard, calls: [access_check, get]}
    components: {service: dashboard, calls: [access_check, get x2]}
    images: {service: dashboard, calls: [access_check, list image_streams]}
    status: {service: dashboard, calls: [access_check, get x2, list pods]}
    events: {service: dashboard, calls: [access_check, get, list events]}
    create_objects: {service: dashboard, calls: [create x3]}
    start: {service: dashboard, calls: [access_check, get x6, update, create x2]}
    record_route: {service: dashboard, calls: [get, update]}
    stop: {service: dashboard, calls: [access_check, get, update]}
  journey:
    open_browser: {recorded_as: Open the Browser}
    login: {recorded_as: Login to RHODS Dashboard, send: [login]}
    dashboard:
      recorded_as: Go to RHODS Dashboard
      send: [config, builds, console_links, segment_key, quick_starts, components]
    jupyter_page: {recorded_as: Go to Jupyter Page, send: [images, status]}
    spawn: {recorded_as: Wait for the Notebook Spawn, starts_server: true}
    jupyterlab_login: {recorded_as: Login to JupyterLab Page, send: [login]}
    jupyterlab: {recorded_as: Go to JupyterLab Page}
  polls:
    dashboard:
      every: 30s
      send: [config, builds, console_links, segment_key, quick_starts, components, images]
      from: dashboard
      until: spawn
    progress: {every: 3s, send: [events], waits_for_reply: true, from: spawn}
  spawner:
    owner: stateful_set
    first_start: [create_objects]
    start: [start]
    status: [status]
    on_ready: [record_route]
    stop: [stop]
    poll_at_once: true
    redirect_delay: 6s
  quota: {over_pods: wait, over_amounts: wait}  # the StatefulSet controller keeps trying
  controllers:
    odh:
      on_first_start: [create x4, update]
      # It sleeps in its only worker until the new account has a pull secret, looking after 0, 1 and 6 s.
      first_start_hold: 1s
    kubeflow:
      on_start: [update]
      on_pod_change: [update]
      events: 11
  pod:
    home: volume
    always_pull: true
    readiness: {delay: 10s, period: 5s}
    requests: {cpu: 1, memory: 8Gi}
    limits: {cpu: 2, memory: 8Gi}
    sidecars:
      oauth-proxy:
        image: oauth-proxy
        always_pull: true
        readiness: {delay: 5s, period: 5s}
        limits: {cpu: 100m, memory: 64Mi}
  culler: {every: 1m}
provenance:
  platform: {origin: documented, source: "opendatahub-io/odh-dashboard 2.4.0 and opendatahub-io/kubeflow, 2022"}
  platform.collections: {origin: assumed}
  platform.services.dashboard.memory_use: {origin: assumed}
  platform.requests.login: {origin: assumed}
  platform.requests.components: {origin: assumed}
  platform.journey: {origin: assumed, source: "the steps of Red Hat's test; which page sends what is assumed"}
  platform.controllers.odh.first_start_hold: {origin: assumed}
