apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: tallygate
  labels:
    app.kubernetes.io/name: tallygate
spec:
  # This gives every series the label job="tallygate", which the alerts rely on.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: tallygate
      app.kubernetes.io/component: admin
  endpoints:
    - port: admin
      path: /metrics
      interval: 15s
