# Where the real system keeps what `size` changes, by preset and then by scenario key; * is any name.
# A platform's entry wins over a cluster's, and that over its manager's. A map holds Helm values:
# $value is the key's new value, and for placeholders $most is their largest count and $cpu and $memory their size.
kubernetes:
  cluster.control_plane.type: the control-plane machines
  cluster.pools.*.type: the node group's machine type
  cluster.pools.*.min: the node group's minimum size
  cluster.pools.*.max: the node group's maximum size
  cluster.pools.*.schedule: a timed job that changes the node group's minimum size
  cluster.pulls.pre_puller: a DaemonSet that runs each notebook image
  cluster.controller_manager.qps: kube-controller-manager --kube-api-qps
  cluster.controller_manager.burst: kube-controller-manager --kube-api-burst
  cluster.controller_manager.workers: kube-controller-manager --concurrent-statefulset-syncs
  cluster.scheduler.qps: KubeSchedulerConfiguration clientConnection.qps
  cluster.scheduler.burst: KubeSchedulerConfiguration clientConnection.burst
  cluster.volumes.qps: CSI attacher and provisioner --kube-api-qps
  cluster.volumes.burst: CSI attacher and provisioner --kube-api-burst
  cluster.volumes.attachers: CSI attacher --worker-threads
  cluster.volumes.provisioners: CSI provisioner --worker-threads
  autoscaling.placeholders.*.fills: a Deployment of pause pods at priority -10, each requesting a whole node
  autoscaling.placeholders.*.count: its spec.replicas
  autoscaling.placeholders.*.schedule: a CronJob that scales it
  platform.services.*.replicas: its Deployment's spec.replicas
  platform.controllers.*.qps: the controller's client QPS
  platform.controllers.*.burst: the controller's client burst
  platform.controllers.*.workers: the controller's MaxConcurrentReconciles
  platform.pod.do_not_disrupt: >-
    pod annotation cluster-autoscaler.kubernetes.io/safe-to-evict: "false", or karpenter.sh/do-not-disrupt: "true"
balancer:
  cluster.pools.*.type: the servers' machine type
  cluster.pools.*.min: the number of servers
slurm:
  cluster.pools.*.type: the compute nodes' machine type
  cluster.pools.*.min: the number of nodes under NodeName in slurm.conf
openshift:
  cluster.control_plane.type: install-config.yaml controlPlane.platform, or the ControlPlaneMachineSet
  cluster.pools.*.type: MachineSet spec.template.spec.providerSpec
  cluster.pools.*.min: MachineAutoscaler spec.minReplicas, or MachineSet spec.replicas if fixed
  cluster.pools.*.max: MachineAutoscaler spec.maxReplicas
  cluster.pools.*.schedule: a CronJob that patches MachineAutoscaler spec.minReplicas
  platform.pod.do_not_disrupt: 'pod annotation cluster-autoscaler.kubernetes.io/safe-to-evict: "false"'
jupyterhub:
  platform.spawner.concurrent_limit: {hub.concurrentSpawnLimit: $value}
  cluster.pulls.pre_puller: {prePuller.continuous.enabled: $value}
  autoscaling.placeholders.*.fills:
    scheduling.userPlaceholder.resources.requests.memory: $memory
    scheduling.userPlaceholder.resources.requests.cpu: $cpu
    scheduling.podPriority.enabled: true
  autoscaling.placeholders.*.count: {scheduling.userPlaceholder.replicas: $most}
