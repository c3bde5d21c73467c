apiVersion: apps/v1
kind: Deployment
metadata:
  name: tallygate
  labels:
    app.kubernetes.io/name: tallygate
spec:
  # "replicas" is left to the autoscaler, or each apply would reset it.
  selector:
    matchLabels:
      app.kubernetes.io/name: tallygate
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  # Paces a rollout. A stopping pod still holds connections, and maxSurge does not count it.
  minReadySeconds: 15
  # Longer than the startup probe waits.
  progressDeadlineSeconds: 900
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tallygate
    spec:
      # Covers shutdownDelay, and the 25 s that a gateway may need after it.
      terminationGracePeriodSeconds: 45
      # Or the Services would add TALLYGATE_PORT and the like among the settings.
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
          # The port opens only after the migrations, which get 10 minutes.
          startupProbe:
            httpGet:
              path: /health/live
              port: admin
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          # On the serving port, because some ingress controllers copy their health check from here.
          readinessProbe:
            httpGet:
              path: /health/ready
              port: http
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 3
          # Patient, and blind to the stores: a restart drops the gateway's copy of unstored writes.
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
