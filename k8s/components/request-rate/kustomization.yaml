# Scales on requests as well as CPU. Needs service-monitor, and adapter-values.yaml in the adapter.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target:
      kind: HorizontalPodAutoscaler
      name: tallygate
    patch: |-
      - op: add
        path: /spec/metrics/-
        value:
          type: Pods
          pods:
            metric:
              name: tallygate_requests_per_second
            target:
              type: AverageValue
              averageValue: "5000"
