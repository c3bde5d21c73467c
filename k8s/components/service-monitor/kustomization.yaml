# Makes the Prometheus Operator scrape each gateway, and lets Prometheus reach the admin port.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - service-monitor.yaml
  - network-policy.yaml
