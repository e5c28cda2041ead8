apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: dreamd
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: dreamd}
  jobLabel: app.kubernetes.io/name
  podMetricsEndpoints:
    - port: http
      path: /metrics
      interval: 15s
      relabelings:
        - sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component]
          targetLabel: component
