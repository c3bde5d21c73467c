# A Chaos Mesh experiment that kills the trial's Redis, with all its data, once when it is applied.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - pod-chaos.yaml
