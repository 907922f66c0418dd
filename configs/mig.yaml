# The instances of each MIG profile that one GPU makes, by model and its GiB. From NVIDIA's GPU Operator.
a30 24: {1g.6gb: 4, 2g.12gb: 2, 4g.24gb: 1}
a100 40: {1g.5gb: 7, 1g.10gb: 4, 2g.10gb: 3, 3g.20gb: 2, 4g.20gb: 1, 7g.40gb: 1}
a100 80: &80gb {1g.10gb: 7, 1g.20gb: 4, 2g.20gb: 3, 3g.40gb: 2, 4g.40gb: 1, 7g.80gb: 1}
h100 80: *80gb
h100 94: {1g.12gb: 7, 1g.24gb: 4, 2g.24gb: 3, 3g.47gb: 2, 4g.47gb: 1, 7g.94gb: 1}
h200 141: {1g.18gb: 7, 1g.35gb: 4, 2g.35gb: 3, 3g.71gb: 2, 4g.71gb: 1, 7g.141gb: 1}
b200 180: {1g.23gb: 7, 1g.45gb: 4, 2g.45gb: 3, 3g.90gb: 2, 4g.90gb: 1, 7g.180gb: 1}
rtx-pro-6000 96: {1g.24gb: 4, 2g.48gb: 2, 4g.96gb: 1}
