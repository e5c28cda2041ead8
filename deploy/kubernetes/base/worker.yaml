apiVersion: apps/v1
kind: Deployment
metadata:
  name: dreamd-worker
spec:
  # No `replicas`: each apply would undo what the autoscaler chose.
  selector:
    matchLabels: {app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/component: worker}
    spec:
      containers:
        - name: dreamd
          args: [serve, worker]
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {memory: 4Gi}
          volumeMounts:
            - {name: models, mountPath: /var/cache/dreamd}
      volumes:
        # Each new pod downloads the models. A shared volume here spares that.
        - name: models
          emptyDir: {sizeLimit: 5Gi}
