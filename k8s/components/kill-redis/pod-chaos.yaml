apiVersion: chaos-mesh.org/v1alpha1
kind: PodChaos
metadata:
  name: tallygate-kill-redis
spec:
  action: pod-kill
  mode: one
  gracePeriod: 0
  # Without "namespaces", Chaos Mesh looks for pods only in the experiment's own namespace.
  selector:
    labelSelectors:
      app.kubernetes.io/name: tallygate-redis
