apiVersion: apps/v1
kind: Deployment
metadata:
  name: tallygate
spec:
  template:
    spec:
      containers:
        - name: gateway
          resources:
            requests:
              cpu: 250m
              memory: 512Mi
            limits:
              memory: 512Mi
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tallygate
spec:
  minReplicas: 2
  maxReplicas: 4
