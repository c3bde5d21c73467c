# Opens only the public port. Probes and "kubectl port-forward" still reach the admin port.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tallygate
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tallygate
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: 8080
