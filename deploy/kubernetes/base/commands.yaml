apiVersion: apps/v1
kind: Deployment
metadata:
  name: dreamd-commands
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: commands}
  template:
    metadata:
      labels: {app.kubernetes.io/component: commands}
    spec:
      containers:
        - name: dreamd
          args: [serve, commands]
          resources:
            requests: {cpu: "250m", memory: 256Mi}
            limits: {memory: 1Gi}
