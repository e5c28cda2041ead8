apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: dreamd-worker
spec:
  scaleTargetRef:
    name: dreamd-worker
  # 0 works too, but then the first dream waits for a pod and its models.
  minReplicaCount: 1
  maxReplicaCount: 8
  pollingInterval: 15
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring.svc:9090
        # Running dreams count too, or busy workers would be removed as soon as the queue was empty.
        query: max(dreamd_runnable_dreams{namespace="dreamd"})
        # Three quarters of DREAMD_WORKER_SLOTS: the most that a worker gives to one workspace.
        threshold: "24"
        # With no figure, keep the workers that there are.
        ignoreNullValues: "false"
