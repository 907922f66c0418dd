# SQLite and the server's own disk take the place of PostgreSQL and shared storage.
cluster:
  nodes: {reserved: {cpu: 2, memory: 2Gi}}
  pools: {workbench-hosts: null, postgres: null, file-server: null}
  volumes: {shared_throughput: 125MB/s}
platform:
  caveat: >-
    Posit Workbench is closed source and no recording of it was available: its start times and the load on its services
    are assumed. Posit says that a single server works best for about 10 users; confirm a larger one with a load test.
  services:
    rserver: {replicas: 1}
    postgres: null
  requests:
    query: {service: rserver, weight: 0.5}
provenance:
  cluster.nodes.reserved.cpu: {origin: documented, source: "Posit's reference architectures: two to six cores for Workbench"}
  cluster.volumes.shared_throughput: {origin: documented, source: the default of an EBS gp3 disk}
