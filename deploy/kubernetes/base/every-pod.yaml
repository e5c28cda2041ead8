apiVersion: apps/v1
kind: Deployment
metadata:
  name: every
spec:
  template:
    spec:
      # Or a Service named `dreamd` would set DREAMD_PORT to a URL.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: dreamd
          image: dreamd
          envFrom:
            - configMapRef: {name: dreamd}
            - secretRef: {name: dreamd}
          ports:
            - {name: http, containerPort: 8470}
          # Ten minutes: the API answers only once it has reached and migrated its database.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: certificates, mountPath: /etc/dreamd, readOnly: true}
      volumes:
        - name: tmp
          emptyDir: {}
        - name: certificates
          secret: {secretName: dreamd-certificates, optional: true}
