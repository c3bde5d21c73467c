-- Makes gateways that start together take turns. Looking for a counter's data can take a scan.
SELECT pg_advisory_xact_lock(hashtext('tallygate catalog')),
  set_config('statement_timeout', '20s', true)
