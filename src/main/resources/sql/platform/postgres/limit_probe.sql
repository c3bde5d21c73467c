-- Ends this transaction's wait for a worker that is frozen.
SELECT set_config('statement_timeout', '2s', true)
