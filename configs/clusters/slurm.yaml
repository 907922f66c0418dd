# Slurm with select/cons_tres and backfill. Its scheduler's defaults are those of the parameters themselves.
cluster:
  load_balancers: 0
  manager: slurm
  control_plane: {count: 0}
  kubelet: {sandbox_time: 1s, container_time: 0s, relist: 0s}  # slurmd starts the job's script
  nodes:
    visible_memory: 0.965
    reserved: {memory: 1Gi, eviction: 0}
    max_pods: 10000
    failure_noticed: 300s
    eviction_delay: 0s
  pools:
    slurmctld: {type: m6i.large, min: 2, taints: [support]}  # a primary and a backup
provenance:
  cluster.nodes.failure_noticed: {origin: documented, source: "SlurmdTimeout in slurm.conf(5)"}
