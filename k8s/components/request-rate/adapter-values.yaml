# Values for the Helm chart of prometheus-adapter, which hands the rate to the autoscaler.
rules:
  custom:
    # Probes give even an idle pod a series, so "or" reports 0 for it in place of no value.
    - seriesQuery: tallygate_http_request_seconds_count{namespace!="",pod!=""}
      resources:
        overrides:
          namespace: { resource: namespace }
          pod: { resource: pod }
      name:
        as: tallygate_requests_per_second
      metricsQuery: >-
        sum by (<<.GroupBy>>) (rate(<<.Series>>{<<.LabelMatchers>>,listener="public"}[1m]))
        or 0 * sum by (<<.GroupBy>>) (<<.Series>>{<<.LabelMatchers>>})
