# Tests of the rules in rules.yaml, which bin/test runs with promtool. Samples are a minute apart.
rule_files: [spec.yaml]
tests:
  - interval: 1m
    input_series:
      - { series: 'tallygate_postgres_up{namespace="a"}', values: 1+0x10 stale }
    alert_rule_test:
      - { alertname: TallygateAbsent, eval_time: 12m, exp_alerts: [] }
      - alertname: TallygateAbsent
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No gateway is being scraped.
              runbook: docs/runbook.md#tallygateabsent

  - interval: 1m
    input_series:
      - { series: 'up{namespace="a",job="tallygate"}', values: 1+0x10 0+0x10 }
      - { series: 'up{namespace="a",job="other"}', values: 0+0x21 }
    alert_rule_test:
      - { alertname: TallygateGatewayDown, eval_time: 14m, exp_alerts: [] }
      - alertname: TallygateGatewayDown
        eval_time: 17m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: a, job: tallygate }
            exp_annotations:
              summary: A gateway does not answer scrapes.
              runbook: docs/runbook.md#tallygategatewaydown

  - interval: 1m
    input_series:
      - { series: 'tallygate_postgres_up{namespace="a",pod="1"}', values: 1+0x20 }
      - { series: 'tallygate_postgres_up{namespace="a",pod="2"}', values: 1+0x10 0+0x9 }
    alert_rule_test:
      - { alertname: TallygatePostgresDown, eval_time: 11m, exp_alerts: [] }
      - alertname: TallygatePostgresDown
        eval_time: 13m
        exp_alerts:
          - exp_labels: { severity: critical, namespace: a }
            exp_annotations:
              summary: A gateway cannot reach PostgreSQL.
              runbook: docs/runbook.md#tallygatepostgresdown

  - interval: 1m
    input_series:
      - { series: 'tallygate_workers_down{namespace="a",pod="1"}', values: 0+0x20 }
      - { series: 'tallygate_workers_down{namespace="a",pod="2"}', values: 0+0x10 1+0x9 }
    alert_rule_test:
      - { alertname: TallygateWorkerDown, eval_time: 11m, exp_alerts: [] }
      - alertname: TallygateWorkerDown
        eval_time: 13m
        exp_alerts:
          - exp_labels: { severity: critical, namespace: a }
            exp_annotations:
              summary: A worker of Citus does not answer.
              runbook: docs/runbook.md#tallygateworkerdown

  - interval: 1m
    input_series:
      - { series: 'tallygate_replica_up{namespace="a"}', values: 1+0x10 0+0x19 }
      - { series: 'tallygate_replica_up{namespace="without"}', values: 0+0x30 }
    alert_rule_test:
      - { alertname: TallygateReplicaUnused, eval_time: 20m, exp_alerts: [] }
      - alertname: TallygateReplicaUnused
        eval_time: 22m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: a }
            exp_annotations:
              summary: A gateway cannot use PostgreSQL's replica, and the primary serves in its place.
              runbook: docs/runbook.md#tallygatereplicaunused

  - interval: 1m
    input_series:
      - { series: 'tallygate_redis_up{namespace="a",pod="1"}', values: 1+0x20 }
      - { series: 'tallygate_redis_up{namespace="a",pod="2"}', values: 1+0x10 0+0x9 }
    alert_rule_test:
      - { alertname: TallygateRedisDown, eval_time: 12m, exp_alerts: [] }
      - alertname: TallygateRedisDown
        eval_time: 14m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: a }
            exp_annotations:
              summary: A gateway cannot reach all of Redis, and PostgreSQL serves in its place.
              runbook: docs/runbook.md#tallygateredisdown

  - interval: 1m
    input_series:
      - { series: 'tallygate_redis_breaker_open{namespace="a",node="r1:6379"}', values: 0 1 0 0 1 0 0 1 0 0 }
      - { series: 'tallygate_redis_breaker_open{namespace="a",node="r2:6379"}', values: 0 1+0x8 }
    alert_rule_test:
      - { alertname: TallygateRedisFlapping, eval_time: 6m, exp_alerts: [] }
      - alertname: TallygateRedisFlapping
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: a, node: "r1:6379" }
            exp_annotations:
              summary: The breaker of a Redis node keeps opening.
              runbook: docs/runbook.md#tallygateredisflapping

  - interval: 1m
    input_series:
      - { series: 'tallygate_backlog_age_seconds{namespace="a"}', values: 20+0x10 60+60x9 }
    alert_rule_test:
      - { alertname: TallygateBacklogOld, eval_time: 12m, exp_alerts: [] }
      - alertname: TallygateBacklogOld
        eval_time: 14m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: a }
            exp_annotations:
              summary: Changes wait more than 30 s for PostgreSQL.
              runbook: docs/runbook.md#tallygatebacklogold

  - interval: 1m
    input_series:
      - { series: 'tallygate_backlog_changes{namespace="a",pod="1"}', values: 200000+0x10 300000+0x9 }
      - { series: 'tallygate_backlog_changes{namespace="a",pod="2"}', values: 200000+0x20 }
      - { series: 'tallygate_backlog_limit_changes{namespace="a",pod="1"}', values: 500000+0x20 }
    alert_rule_test:
      - { alertname: TallygateBacklogNearLimit, eval_time: 11m, exp_alerts: [] }
      - alertname: TallygateBacklogNearLimit
        eval_time: 13m
        exp_alerts:
          - exp_labels: { severity: critical, namespace: a }
            exp_annotations:
              summary: The backlog is past half of the limit at which writes are refused.
              runbook: docs/runbook.md#tallygatebacklognearlimit

  - interval: 1m
    input_series:
      - { series: 'tallygate_http_request_seconds_count{namespace="a",listener="public",status="200"}', values: 0+1000x30 }
      - { series: 'tallygate_http_request_seconds_count{namespace="a",listener="public",status="429"}', values: 0+500x30 }
      - { series: 'tallygate_http_request_seconds_count{namespace="a",listener="admin",status="503"}', values: 0+500x30 }
      - { series: 'tallygate_http_request_seconds_count{namespace="a",listener="public",status="503"}', values: 0+5x14 170+100x15 }
    alert_rule_test:
      - { alertname: TallygateRequestsFailing, eval_time: 15m, exp_alerts: [] }
      - alertname: TallygateRequestsFailing
        eval_time: 25m
        exp_alerts:
          - exp_labels: { severity: critical, namespace: a }
            exp_annotations:
              summary: More than 1% of requests get a 5xx.
              runbook: docs/runbook.md#tallygaterequestsfailing

  - interval: 1m
    input_series:
      - { series: 'tallygate_http_request_seconds_bucket{namespace="a",listener="public",le="0.25"}', values: 0+995x14 14830+900x20 }
      - { series: 'tallygate_http_request_seconds_bucket{namespace="a",listener="public",le="1.0"}', values: 0+1000x35 }
      - { series: 'tallygate_http_request_seconds_bucket{namespace="a",listener="public",le="+Inf"}', values: 0+1000x35 }
    alert_rule_test:
      - { alertname: TallygateSlow, eval_time: 20m, exp_alerts: [] }
      - alertname: TallygateSlow
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: a }
            exp_annotations:
              summary: More than 1% of requests take over 250 ms.
              runbook: docs/runbook.md#tallygateslow

  - interval: 1m
    input_series:
      - { series: 'tallygate_refusals_total{namespace="a",code="internal_error"}', values: 0+0x10 1+0x9 }
      - { series: 'tallygate_refusals_total{namespace="a",code="unauthorized"}', values: 0+9x20 }
    alert_rule_test:
      - { alertname: TallygateInternalErrors, eval_time: 10m, exp_alerts: [] }
      - alertname: TallygateInternalErrors
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: a }
            exp_annotations:
              summary: A request met a defect in the gateway.
              runbook: docs/runbook.md#tallygateinternalerrors

  - interval: 1m
    input_series:
      - { series: 'tallygate_dead_letters{namespace="a"}', values: 0+0x10 3+0x9 }
    alert_rule_test:
      - { alertname: TallygateDeadLetters, eval_time: 14m, exp_alerts: [] }
      - alertname: TallygateDeadLetters
        eval_time: 17m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: a }
            exp_annotations:
              summary: PostgreSQL has refused changes that callers were told had succeeded.
              runbook: docs/runbook.md#tallygatedeadletters

  - interval: 1m
    input_series:
      - { series: 'tallygate_repairs_total{namespace="a",source="reconcile"}', values: 0+0x10 2+0x9 }
      - { series: 'tallygate_repairs_total{namespace="a",source="marker"}', values: 0+50x20 }
    alert_rule_test:
      - { alertname: TallygateCountsRepaired, eval_time: 10m, exp_alerts: [] }
      - alertname: TallygateCountsRepaired
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: a }
            exp_annotations:
              summary: A reconcile found wrong counts, and corrected them.
              runbook: docs/runbook.md#tallygatecountsrepaired

  - interval: 1m
    input_series:
      - { series: 'tallygate_failed_jobs{namespace="a"}', values: 0+0x10 1+0x9 }
    alert_rule_test:
      - { alertname: TallygateJobFailed, eval_time: 10m, exp_alerts: [] }
      - alertname: TallygateJobFailed
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: a }
            exp_annotations:
              summary: A job has failed in the last 24 hours.
              runbook: docs/runbook.md#tallygatejobfailed
