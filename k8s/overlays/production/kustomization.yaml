# Runs only the gateways. The Secret "tallygate" points them at a managed Redis and PostgreSQL.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tallygate
resources:
  - ../../base
images:
  - name: tallygate
    newName: registry.example/tallygate
# components:
#   - ../../components/service-monitor
#   - ../../components/alerts
#   - ../../components/request-rate
#   - ../../components/ingress
