# Each alert has an entry in docs/runbook.md, and a test in rules-test.yaml.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: tallygate
  labels:
    app.kubernetes.io/name: tallygate
spec:
  groups:
    - name: tallygate
      rules:
        - alert: TallygateAbsent
          expr: absent(tallygate_postgres_up)
          for: 3m
          labels: { severity: critical }
          annotations:
            summary: No gateway is being scraped.
            runbook: docs/runbook.md#tallygateabsent

        - alert: TallygateGatewayDown
          expr: up{job="tallygate"} == 0
          for: 5m
          labels: { severity: warning }
          annotations:
            summary: A gateway does not answer scrapes.
            runbook: docs/runbook.md#tallygategatewaydown

        - alert: TallygatePostgresDown
          expr: min by (namespace) (tallygate_postgres_up) == 0
          for: 1m
          labels: { severity: critical }
          annotations:
            summary: A gateway cannot reach PostgreSQL.
            runbook: docs/runbook.md#tallygatepostgresdown

        - alert: TallygateWorkerDown
          expr: max by (namespace) (tallygate_workers_down) > 0
          for: 1m
          labels: { severity: critical }
          annotations:
            summary: A worker of Citus does not answer.
            runbook: docs/runbook.md#tallygateworkerdown

        # The metric is 0 without a replica too, so this needs one to have been in use that day.
        - alert: TallygateReplicaUnused
          expr: |-
            min by (namespace) (tallygate_replica_up) == 0
              and max by (namespace) (max_over_time(tallygate_replica_up[1d])) == 1
          for: 10m
          labels: { severity: warning }
          annotations:
            summary: A gateway cannot use PostgreSQL's replica, and the primary serves in its place.
            runbook: docs/runbook.md#tallygatereplicaunused

        - alert: TallygateRedisDown
          expr: min by (namespace) (tallygate_redis_up) == 0
          for: 2m
          labels: { severity: warning }
          annotations:
            summary: A gateway cannot reach all of Redis, and PostgreSQL serves in its place.
            runbook: docs/runbook.md#tallygateredisdown

        - alert: TallygateRedisFlapping
          expr: max by (namespace, node) (changes(tallygate_redis_breaker_open[15m])) >= 5
          labels: { severity: warning }
          annotations:
            summary: The breaker of a Redis node keeps opening.
            runbook: docs/runbook.md#tallygateredisflapping

        - alert: TallygateBacklogOld
          expr: max by (namespace) (tallygate_backlog_age_seconds) > 30
          for: 2m
          labels: { severity: warning }
          annotations:
            summary: Changes wait more than 30 s for PostgreSQL.
            runbook: docs/runbook.md#tallygatebacklogold

        - alert: TallygateBacklogNearLimit
          expr: |-
            max by (namespace) (tallygate_backlog_changes)
              > 0.5 * min by (namespace) (tallygate_backlog_limit_changes)
          for: 1m
          labels: { severity: critical }
          annotations:
            summary: The backlog is past half of the limit at which writes are refused.
            runbook: docs/runbook.md#tallygatebacklognearlimit

        - alert: TallygateRequestsFailing
          expr: |-
            sum by (namespace) (rate(tallygate_http_request_seconds_count{listener="public",route!="GET /health/ready",status=~"5.."}[5m]))
              > 0.01 * sum by (namespace) (rate(tallygate_http_request_seconds_count{listener="public",route!="GET /health/ready"}[5m]))
          for: 5m
          labels: { severity: critical }
          annotations:
            summary: More than 1% of requests get a 5xx.
            runbook: docs/runbook.md#tallygaterequestsfailing

        - alert: TallygateSlow
          expr: |-
            histogram_quantile(0.99,
              sum by (namespace, le) (rate(tallygate_http_request_seconds_bucket{listener="public"}[5m]))) > 0.25
          for: 10m
          labels: { severity: warning }
          annotations:
            summary: More than 1% of requests take over 250 ms.
            runbook: docs/runbook.md#tallygateslow

        - alert: TallygateInternalErrors
          expr: sum by (namespace) (increase(tallygate_refusals_total{code="internal_error"}[15m])) > 0
          labels: { severity: warning }
          annotations:
            summary: A request met a defect in the gateway.
            runbook: docs/runbook.md#tallygateinternalerrors

        - alert: TallygateDeadLetters
          expr: max by (namespace) (tallygate_dead_letters) > 0
          for: 5m
          labels: { severity: warning }
          annotations:
            summary: PostgreSQL has refused changes that callers were told had succeeded.
            runbook: docs/runbook.md#tallygatedeadletters

        - alert: TallygateCountsRepaired
          expr: sum by (namespace) (increase(tallygate_repairs_total{source="reconcile"}[6h])) > 0
          labels: { severity: warning }
          annotations:
            summary: A reconcile found wrong counts, and corrected them.
            runbook: docs/runbook.md#tallygatecountsrepaired

        - alert: TallygateJobFailed
          expr: max by (namespace) (tallygate_failed_jobs) > 0
          labels: { severity: warning }
          annotations:
            summary: A job has failed in the last 24 hours.
            runbook: docs/runbook.md#tallygatejobfailed
