apiVersion: chaos-mesh.org/v1alpha1
kind: PodChaos
metadata:
  name: tallygate-kill-redis
spec:
  action: pod-kill
  mode: one
  gracePeriod: 0
  # With no "namespaces", Chaos Mesh looks only in the experiment's own.
  selector:
    labelSelectors:
      app.kubernetes.io/name: tallygate-redis
