apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tallygate-stores
spec:
  podSelector:
    matchExpressions:
      - key: app.kubernetes.io/name
        operator: In
        values: [tallygate-postgres, tallygate-redis]
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: tallygate
      ports:
        - port: 5432
        - port: 6379
