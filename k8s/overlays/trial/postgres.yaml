apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: tallygate-postgres
spec:
  serviceName: tallygate-postgres
  selector:
    matchLabels:
      app.kubernetes.io/name: tallygate-postgres
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tallygate-postgres
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 70
        runAsGroup: 70
        fsGroup: 70
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: postgres
          image: postgres:17-alpine
          args: [postgres, -c, max_connections=130]
          ports:
            - name: postgres
              containerPort: 5432
          env:
            - name: POSTGRES_USER
              value: tallygate
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: tallygate
                  key: store-password
            # The data goes in a subfolder of the mount, because initdb must own an empty folder.
            - name: PGDATA
              value: /var/lib/postgresql/data/pgdata
          resources:
            requests:
              cpu: 250m
              memory: 512Mi
            limits:
              memory: 1Gi
          readinessProbe:
            exec:
              # The probe uses TCP, so that the temporary server that initialises the database,
              # which does not listen on TCP, does not count as ready.
              command: [pg_isready, --host=127.0.0.1, --username=tallygate]
            periodSeconds: 3
            timeoutSeconds: 3
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: data
              mountPath: /var/lib/postgresql/data
            - name: sockets
              mountPath: /var/run/postgresql
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: sockets
          emptyDir: {}
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 5Gi
---
apiVersion: v1
kind: Service
metadata:
  name: tallygate-postgres
spec:
  selector:
    app.kubernetes.io/name: tallygate-postgres
  ports:
    - name: postgres
      port: 5432
