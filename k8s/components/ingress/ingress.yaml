apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: tallygate
spec:
  tls:
    - hosts: [likes.example]
      secretName: tallygate-tls
  rules:
    - host: likes.example
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: tallygate
                port:
                  name: http
