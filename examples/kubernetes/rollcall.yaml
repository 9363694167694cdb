# Two replicas on a PostgreSQL of your own. See docs/start/install.md#run-on-kubernetes.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rollcall
spec:
  replicas: 2
  # An older version must not run on a database that a newer one has migrated.
  strategy:
    type: Recreate
  selector:
    matchLabels: { app: rollcall }
  template:
    metadata:
      labels: { app: rollcall }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The pause before the stop, and the 28 s that Rollcall may take to finish its writes.
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        # The image's user `node`. Kubernetes can check only a number.
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: rollcall }
      containers:
        - name: rollcall
          image: registry.example.com/rollcall:0.2.0
          ports:
            - { name: http, containerPort: 3000 }
          envFrom:
            - secretRef: { name: rollcall }
          # Named, so that a pod without them does not start. It would keep events and a key of its own, and lose both.
          env:
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef: { name: rollcall, key: DATABASE_URL }
            - name: ROLLCALL_ENCRYPTION_KEY
              valueFrom:
                secretKeyRef: { name: rollcall, key: ROLLCALL_ENCRYPTION_KEY }
          # The port opens after the migrations, which get an hour.
          startupProbe:
            tcpSocket: { port: http }
            periodSeconds: 2
            failureThreshold: 1800
          readinessProbe:
            httpGet: { path: /api/ready, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          # A file, since a restart does not bring a database back.
          livenessProbe:
            httpGet: { path: /icons/plain.svg, port: http }
            periodSeconds: 10
            timeoutSeconds: 10
            failureThreshold: 6
          lifecycle:
            # Requests still arrive while the Service drops the pod.
            preStop:
              exec: { command: [sleep, "5"] }
          resources:
            requests: { cpu: 500m, memory: 1Gi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
      volumes:
        - { name: data, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: rollcall
spec:
  selector: { app: rollcall }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: rollcall
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: rollcall }
