# OpenShift on your own servers, with Ceph or other storage that spans the rooms.
extends: [openshift]
cluster:
  control_plane: {usual_type: null}
  infra: {count: 3}
  nodes:
    boot_time: {lognormal: {median: 15m, sigma: 0.2}}
    disk: 480GB
  volumes: {spans_zones: true, attachers: 10, qps: 5, burst: 10}
