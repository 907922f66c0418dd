# OpenShift AI 3. No test of it has been recorded: browser times and CPU costs are carried over from 2022.
extends: [openshift-ai-2022]
platform:
  caveat: >-
    No test of OpenShift AI 3 has been recorded. Its API calls were read from its source, and its times and CPU costs are
    those of 2022 with wide ranges. Confirm them with a load test.
  poll_interval: 3s  # a project's workbench; the Jupyter tile still polls every 30s
  journey:
    open_browser: &short {think: {range: [1.5s, 10s], basis: &old "measured on OpenShift AI of 2022, and not since"}}
    login: *short
    dashboard: *short
    spawn: *short
    jupyter_page: &long {think: {range: [4s, 30s], basis: *old}}
    jupyterlab_login: *long
    jupyterlab: *long
  services:
    oauth:
      request_cpu: {range: [300ms, 2.5s], basis: *old}
    dashboard:
      request_cpu: {range: [10ms, 100ms], basis: *old}
      replicas: 2
      requests: {cpu: 250m, memory: 768Mi}
      limits: {cpu: null, memory: null}
  requests:
    access_check: {calls: [get]}  # one SelfSubjectAccessReview, which stores nothing
    status: {calls: [access_check, get x2, list]}  # the pods of one project
  polls:
    progress: null  # events come over a watch
  pod:  # the default hardware profile
    requests: {cpu: 2, memory: 4Gi}
    limits: {cpu: 2, memory: 4Gi}
  controllers:
    odh: {qps: 0}
    kubeflow: {qps: 0, lag: {range: [500ms, 10s], basis: *old}}
provenance:
  platform: {origin: documented, source: "opendatahub-io/odh-dashboard and opendatahub-io/kubeflow, August 2026"}
  platform.pod: {origin: documented, source: "opendatahub-operator's default-profile"}
  platform.journey: &carried {origin: assumed, source: "carried over from the fit of 2022"}
  platform.services.oauth.request_cpu: *carried
  platform.services.dashboard.request_cpu: *carried
  platform.controllers.kubeflow.lag: *carried
