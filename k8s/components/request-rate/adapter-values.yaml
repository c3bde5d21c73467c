# Values for the Helm chart of prometheus-adapter, which gives the request rate to the autoscaler.
rules:
  custom:
    # A pod without public requests would have no value. Its health probes still give it a series,
    # which the "or" turns into a rate of 0.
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
