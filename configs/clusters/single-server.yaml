# One Linux server that runs everything.
extends: [load-balanced]
cluster:
  load_balancers: 0
  balancer: {method: none}
