apiVersion: v1
kind: Service
metadata:
  name: tallygate
  labels:
    app.kubernetes.io/name: tallygate
spec:
  selector:
    app.kubernetes.io/name: tallygate
  ports:
    - name: http
      port: 8080
      targetPort: http
---
# The admin port has its own Service, so that making the one above a LoadBalancer does not publish it.
apiVersion: v1
kind: Service
metadata:
  name: tallygate-admin
  labels:
    app.kubernetes.io/name: tallygate
    app.kubernetes.io/component: admin
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: tallygate
  ports:
    - name: admin
      port: 9090
      targetPort: admin
