# Plain Linux servers that share sessions through a balancer. Nothing is reserved, so nobody queues.
cluster:
  manager: balancer
  control_plane: {count: 0}
  kubelet: {sandbox_time: 0.5s, container_time: 0s, relist: 0s}  # a process, not a container
  nodes:
    visible_memory: 0.965
    reserved: {memory: 1Gi, eviction: 0}
    max_pods: 10000
    failure_noticed: 30s
    eviction_delay: 0s
