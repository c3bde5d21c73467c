-- Makes gateways that start together take turns. The timeout allows a scan for a counter's data.
SELECT pg_advisory_xact_lock(hashtext('tallygate catalog')),
  set_config('statement_timeout', '20s', true)
