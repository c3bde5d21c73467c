# Scales on the request rate as well as on CPU. It needs the component service-monitor, and
# prometheus-adapter installed with adapter-values.yaml.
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
