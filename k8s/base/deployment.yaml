apiVersion: apps/v1
kind: Deployment
metadata:
  name: tallygate
  labels:
    app.kubernetes.io/name: tallygate
spec:
  # There is no "replicas", because each apply would reset the number that the autoscaler chose.
  selector:
    matchLabels:
      app.kubernetes.io/name: tallygate
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  # This slows a rollout down. A stopping pod still holds PostgreSQL connections, and maxSurge does
  # not count it, so a fast rollout could use them all up.
  minReadySeconds: 15
  # This must be longer than the startup probe waits.
  progressDeadlineSeconds: 900
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tallygate
    spec:
      # This covers shutdownDelay, and the 25 s that a gateway may need after it.
      terminationGracePeriodSeconds: 45
      # Service links would add variables such as TALLYGATE_PORT, which look like settings.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: tallygate
          matchLabelKeys: [pod-template-hash]
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: tallygate
          matchLabelKeys: [pod-template-hash]
      containers:
        - name: gateway
          image: tallygate:0.2.0
          args: [serve]
          ports:
            - name: http
              containerPort: 8080
            - name: admin
              containerPort: 9090
          env:
            - name: TALLYGATE_CONFIG
              value: /etc/tallygate/settings/tallygate.yaml
            - name: TALLYGATE_POSTGRES_URL_FILE
              value: /etc/tallygate/secrets/postgres-url
            - name: TALLYGATE_REDIS_URL_FILE
              value: /etc/tallygate/secrets/redis-url
            - name: TALLYGATE_SERVICE_KEYS_FILE
              value: /etc/tallygate/secrets/service-keys
            - name: TALLYGATE_ADMIN_KEYS_FILE
              value: /etc/tallygate/secrets/admin-keys
          resources:
            requests:
              cpu: "1"
              memory: 1Gi
            limits:
              cpu: "2"
              memory: 1Gi
          # The port opens only after the migrations have run, so this probe waits 10 minutes.
          startupProbe:
            httpGet:
              path: /health/live
              port: admin
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          # This uses the public port, because some ingress controllers copy their health check
          # from here.
          readinessProbe:
            httpGet:
              path: /health/ready
              port: http
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 3
          # A restart drops the gateway's replay buffer, so this probe is slow to give up, and
          # ignores the stores.
          livenessProbe:
            httpGet:
              path: /health/live
              port: admin
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: settings
              mountPath: /etc/tallygate/settings
              readOnly: true
            - name: secrets
              mountPath: /etc/tallygate/secrets
              readOnly: true
      volumes:
        - name: settings
          configMap:
            name: tallygate
        - name: secrets
          secret:
            secretName: tallygate
            defaultMode: 288 # 0440
