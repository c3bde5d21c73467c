apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tallygate
  annotations:
    # The connections that PostgreSQL must allow during a rollout at maxReplicas.
    # docs/kubernetes.md shows the calculation.
    tallygate/postgres-connections: "120"
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: tallygate
  minReplicas: 3
  maxReplicas: 10
  # Do not scale on the backlog. PostgreSQL sets the drain's pace, and more gateways only add load.
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 70
  behavior:
    scaleUp:
      # A new JVM uses a lot of CPU while it compiles, which must not cause yet more pods to start.
      stabilizationWindowSeconds: 60
    scaleDown:
      stabilizationWindowSeconds: 300
      policies:
        - type: Pods
          value: 1
          periodSeconds: 60
