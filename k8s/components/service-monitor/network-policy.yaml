apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tallygate-metrics
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tallygate
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: monitoring
          podSelector:
            matchLabels:
              app.kubernetes.io/name: prometheus
      ports:
        - port: 9090
