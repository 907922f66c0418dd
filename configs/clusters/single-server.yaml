# One Linux server that runs everything.
extends: [load-balanced]
cluster:
  balancer: {method: none}
