-- Starts the snapshot of an export, and plans its queries for reading to the end.
-- One row: about how many rows it holds.
SELECT sum(greatest(reltuples, 0))::bigint,
  set_config('statement_timeout', '0', true), set_config('cursor_tuple_fraction', '1', true),
  -- On Citus, each connection to a worker has a snapshot of its own.
  set_config('citus.max_adaptive_executor_pool_size', '1', true)
FROM pg_class
WHERE oid IN ('tallygate.reaction_rows'::regclass, 'tallygate.count_rows'::regclass, 'tallygate.comments'::regclass)
