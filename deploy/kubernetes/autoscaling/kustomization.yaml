# The base, with workers that follow the queue. Needs KEDA and the Prometheus Operator.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: dreamd
resources: [../base, pod-monitor.yaml, scaled-object.yaml]
