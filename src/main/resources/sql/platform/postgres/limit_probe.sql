-- Makes this transaction open new connections to workers, because Citus can give up on one of those but
-- not on a query that a frozen worker has taken. It also keeps Citus's warnings out of the log.
SELECT set_config('citus.max_cached_conns_per_worker', '0', true), set_config('citus.node_connection_timeout', '2s', true),
  set_config('statement_timeout', '5s', true), set_config('client_min_messages', 'error', true)
