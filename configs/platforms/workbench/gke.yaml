# The supporting machines, in Google's types.
cluster:
  pools:
    workbench-hosts: {type: n2-standard-4}
    postgres: {type: n2-standard-2}
    file-server: {type: n2-standard-2}
