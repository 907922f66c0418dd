# The least that Red Hat advises for each control-plane node and each infra node, as [cores, GiB], up to a number of
# workers. From "Recommended control plane practices" and "Infrastructure node sizing", with OVN-Kubernetes. Red Hat has
# not tested that at 501 workers, so the row before it stands.
presets: [openshift, bare-metal, rosa]
control_plane: {24: [4, 16], 120: [8, 32], 252: [24, 128]}
infra: {27: [4, 24], 120: [8, 48], 252: [16, 128], 501: [32, 128]}
