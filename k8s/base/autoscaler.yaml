apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tallygate
  annotations:
    # What PostgreSQL must allow at maxReplicas during a rollout. docs/kubernetes.md has the sum.
    tallygate/postgres-connections: "120"
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: tallygate
  minReplicas: 3
  maxReplicas: 10
  # Never add the backlog here: PostgreSQL sets the drain's pace, and more gateways only load it.
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 70
  behavior:
    scaleUp:
      # A new JVM is busy compiling, which must not call for yet more of them.
      stabilizationWindowSeconds: 60
    scaleDown:
      stabilizationWindowSeconds: 300
      policies:
        - type: Pods
          value: 1
          periodSeconds: 60
