name: core1-u800
nodes: {count: 40, cpu: '32', memory: 128Gi, pods: '110', lease_renew_s: 10}
startup_delay: {distribution: lognormal, median_s: 8.0, sigma: 0.3, seed: 1, measured_from: kubelet sees the bound pod}
qps: {controller_manager_qps: 300, controller_manager_burst: 400, scheduler_qps: 300, scheduler_burst: 400}
limit_s: 200
poll_interval_s: 5
background_interval_s: 20
hold_s: 30
control_plane_cpus: '0'
users: 800
arrival_interval_s: 0.025
versions: {etcd: 3.4.16, kube-apiserver: 1.34.3, kube-scheduler: 1.34.3, kube-controller-manager: 1.34.3, prometheus: 1.17.6,
  node: 24.16.0}
window_unix_s: {idle_start: 1799073263.359, start: 1799073277.71, all_ready: 1799073354.015, end: 1799073384.015}
