# The least that Red Hat advises for each control-plane node and each infra node, as [cores, GiB], up to a number of
# workers.

# From "Recommended control plane practices" and "Infrastructure node sizing", with OVN-Kubernetes. Red Hat has not
# tested that at 501 workers, so the row before it stands.
- presets: [openshift, bare-metal]
  control_plane: {24: [4, 16], 120: [8, 32], 252: [24, 128]}
  infra: {27: [4, 24], 120: [8, 48], 252: [16, 128], 501: [32, 128]}

# What Red Hat installs, from ROSA's "Control plane and infrastructure node sizing and scaling".
- presets: [rosa]
  control_plane: {25: [8, 32], 100: [16, 64], 249: [32, 128]}
  infra: {25: [4, 32], 100: [8, 64], 249: [16, 128]}
