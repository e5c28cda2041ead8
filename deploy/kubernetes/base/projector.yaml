apiVersion: apps/v1
kind: Deployment
metadata:
  name: dreamd-projector
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: projector}
  template:
    metadata:
      labels: {app.kubernetes.io/component: projector}
    spec:
      containers:
        - name: dreamd
          args: [serve, projector]
          resources:
            requests: {cpu: "100m", memory: 256Mi}
            limits: {memory: 512Mi}
