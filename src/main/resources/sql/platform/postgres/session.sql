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
