-- Ends this transaction's wait for a worker that is frozen, and keeps Citus's warnings out of the log.
SELECT set_config('statement_timeout', '2s', true), set_config('client_min_messages', 'error', true)
