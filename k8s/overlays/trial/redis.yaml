apiVersion: apps/v1
kind: Deployment
metadata:
  name: tallygate-redis
spec:
  # If an old and a new Redis ran at once, some gateways would use one and some the other.
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: tallygate-redis
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tallygate-redis
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 1000
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: redis
          image: redis:7-alpine
          args:
            - redis-server
            - --save
            - ""
            - --maxmemory
            - 256mb
            - --maxmemory-policy
            - volatile-lru
            - --requirepass
            - $(PASSWORD)
          ports:
            - name: redis
              containerPort: 6379
          env:
            - name: PASSWORD
              valueFrom:
                secretKeyRef:
                  name: tallygate
                  key: store-password
          resources:
            requests:
              cpu: 100m
              memory: 384Mi
            limits:
              memory: 384Mi
          readinessProbe:
            tcpSocket:
              port: redis
            periodSeconds: 2
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
---
apiVersion: v1
kind: Service
metadata:
  name: tallygate-redis
spec:
  selector:
    app.kubernetes.io/name: tallygate-redis
  ports:
    - name: redis
      port: 6379
