-- Applies the settings that every statement relies on.
-- :local is true to apply them to this transaction only, and false for the session.
SELECT count(set_config(name, value, :local))
FROM (VALUES
  ('search_path', 'tallygate'),
  ('default_transaction_isolation', 'read committed'),

  -- A frozen or vanished gateway must not keep its locks.
  ('idle_in_transaction_session_timeout', '3s'),
  ('tcp_user_timeout', '10s'),
  ('statement_timeout', '10s'),

  -- Every statement looks up a short array of keys in an index. Its plan is made once, often while
  -- the tables are empty, so we disable the plans that would be slow on large tables. For the same
  -- reason, reads join through LATERAL (… OFFSET 0) and updates are written as upserts: both make
  -- the array the outer side of a nested loop.
  ('plan_cache_mode', 'force_generic_plan'),
  ('enable_seqscan', 'off'),
  ('enable_hashjoin', 'off'),
  ('enable_mergejoin', 'off'),
  ('enable_bitmapscan', 'off'),
  ('enable_sort', 'off'),
  ('jit', 'off')
) AS settings (name, value);

-- These take the place of some of the above, if the tables are distributed with Citus.
SELECT count(set_config(name, value, :local))
FROM (VALUES
  -- Citus needs the parameters to choose the shards. The coordinator joins what the workers return.
  ('plan_cache_mode', 'force_custom_plan'),
  ('enable_hashjoin', 'on'),
  ('enable_sort', 'on'),

  -- A transaction uses one connection to each worker, and soon gives up on one that is away.
  ('citus.max_adaptive_executor_pool_size', '1'),
  ('citus.node_connection_timeout', '2s'),
  ('client_min_messages', 'error'),
  -- The workers get none of these settings. They do get any query that has a SET LOCAL in it.
  ('citus.propagate_set_commands', 'local'),

  -- Otherwise only one transaction at a time could write to several shards of a table.
  ('citus.enable_deadlock_prevention', 'off')
) AS settings (name, value)
WHERE to_regclass('tallygate.deferred_changes') IS NOT NULL;
