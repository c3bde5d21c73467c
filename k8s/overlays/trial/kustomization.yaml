# Small gateways with one Redis and one PostgreSQL of their own. Nothing is replicated or backed up.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tallygate-trial
resources:
  - ../../base
  - postgres.yaml
  - redis.yaml
  - network-policy.yaml
patches:
  - path: small.yaml
# components:
#   - ../../components/kill-redis
