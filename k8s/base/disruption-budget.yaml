apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tallygate
spec:
  maxUnavailable: 1
  # A gateway that is not ready has lost both stores, and may hold the only copy of some writes.
  unhealthyPodEvictionPolicy: IfHealthyBudget
  selector:
    matchLabels:
      app.kubernetes.io/name: tallygate
