apiVersion: v1
kind: Namespace
metadata:
  name: tallygate
  labels:
    pod-security.kubernetes.io/enforce: restricted
    # "enforce" looks only at pods. This reports a Deployment whose pods would be refused.
    pod-security.kubernetes.io/warn: restricted
