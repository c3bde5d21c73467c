-- If $3, locks the window of $2 hours of counter $1, so that one gateway ranks it at a time. Also enables
-- the plans that a large scan needs, but no parallel workers, which would slow the drain.
SELECT CASE WHEN $3::boolean THEN pg_advisory_xact_lock($1::integer, $2::integer) IS NOT NULL END,
  set_config('plan_cache_mode', 'force_custom_plan', true),
  set_config('enable_seqscan', 'on', true),
  set_config('enable_bitmapscan', 'on', true),
  set_config('enable_hashjoin', 'on', true),
  set_config('enable_sort', 'on', true),
  set_config('max_parallel_workers_per_gather', '0', true),
  set_config('work_mem', '64MB', true),
  set_config('statement_timeout', '20s', true)
