version: 1
description: A yardstick for simulators. 100,000 pods come and go on 1,000 fixed nodes over a day
# To replay a trace instead: --set users.pods.arrival.trace=FILE.csv, with the columns start_s and duration_s.
cluster:
  nodes:
    reserved: {eviction: 0}  # so that a node holds exactly 16 pods
  pools:
    workers: {cpu: 16, memory: 64Gi, min: 1000, max: 1000}
users:
  pods:
    count: 100000
    arrival: {poisson: 0.864s}  # 24 h in all
    requests: {cpu: 1, memory: 4Gi}
    session: {exponential: 2h}
objectives:
  users.failed: "<= 0"
