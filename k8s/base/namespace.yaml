apiVersion: v1
kind: Namespace
metadata:
  name: tallygate
  labels:
    pod-security.kubernetes.io/enforce: restricted
    # "enforce" checks only pods. This also warns of a Deployment whose pods would be refused.
    pod-security.kubernetes.io/warn: restricted
