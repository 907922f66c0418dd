# Where the real system keeps what `size` changes, by preset and then by scenario key; * is any name. A platform's entry
# wins over a cluster's, and that over its manager's. `size` raises a rate limit or a minimum, or changes the control
# plane, only where an entry says that the user can.
manager kubernetes:
  cluster.pools.*.type: the node group's machine type
  cluster.pools.*.min: the node group's minimum size
  cluster.pools.*.max: the node group's maximum size
  cluster.pools.*.spot: a second node group of spot machines
  cluster.pools.*.pre_pull: a DaemonSet that runs each of these images
  autoscaling.placeholders.*.fills: pause pods at priority -10, each requesting a whole node
  autoscaling.placeholders.*.count: their replicas
  autoscaling.placeholders.*.schedule: CronJobs that scale them
  platform.services.*.replicas: its Deployment's spec.replicas
  platform.services.*.autoscaler.min: its HorizontalPodAutoscaler's minReplicas
  platform.services.*.autoscaler.max: its HorizontalPodAutoscaler's maxReplicas
  platform.pod.do_not_disrupt: pod annotations safe-to-evict and karpenter.sh/do-not-disrupt
manager balancer:
  cluster.pools.*.type: the servers' machine type
  cluster.pools.*.min: the number of servers
manager slurm:
  cluster.pools.*.type: the compute nodes' machine type
  cluster.pools.*.min: the number of nodes under NodeName in slurm.conf
kubernetes:
  cluster.control_plane.type: the control-plane machines
  cluster.controller_manager.qps: kube-controller-manager --kube-api-qps
  cluster.controller_manager.burst: kube-controller-manager --kube-api-burst
  cluster.controller_manager.workers: kube-controller-manager --concurrent-statefulset-syncs
  cluster.scheduler.qps: KubeSchedulerConfiguration clientConnection.qps
  cluster.scheduler.burst: KubeSchedulerConfiguration clientConnection.burst
  cluster.volumes.qps: CSI attacher and provisioner --kube-api-qps
  cluster.volumes.burst: CSI attacher and provisioner --kube-api-burst
  cluster.volumes.attachers: CSI attacher --worker-threads
  cluster.volumes.provisioners: CSI provisioner --worker-threads
eks: &managed
  cluster.pools.*.schedule: CronJobs that raise the minimum and resize the group
gke: *managed
aks: *managed
openshift: &openshift
  cluster.control_plane.type: install-config.yaml controlPlane.platform, or the ControlPlaneMachineSet
  cluster.pools.*.type: MachineSet spec.template.spec.providerSpec
  cluster.pools.*.min: MachineAutoscaler spec.minReplicas, or MachineSet spec.replicas if fixed
  cluster.pools.*.max: MachineAutoscaler spec.maxReplicas
  cluster.pools.*.schedule: CronJobs that raise minReplicas and scale the MachineSet
bare-metal: *openshift
jupyterhub:
  platform.spawner.concurrent_limit: hub.config.JupyterHub.concurrent_spawn_limit
kubeflow:
  platform.controllers.*.qps: the notebook controller's --qps
  platform.controllers.*.burst: the notebook controller's --burst
custom:
  platform.spawner.concurrent_limit: the spawner's limit on starts in progress
  platform.controllers.*.qps: the controller's client QPS
  platform.controllers.*.burst: the controller's client burst
  platform.controllers.*.workers: the controller's MaxConcurrentReconciles
