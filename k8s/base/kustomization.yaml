apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - deployment.yaml
  - services.yaml
  - autoscaler.yaml
  - disruption-budget.yaml
  - network-policy.yaml
# The ConfigMap's name holds a hash of the file, so a changed setting starts a rollout.
configMapGenerator:
  - name: tallygate
    files:
      - tallygate.yaml
