-- Lets one gateway at a time rank the window of $2 hours of counter $1, and gives the planner back
-- the choices that a large scan needs. It gets no parallel workers, so the drain keeps its cores.
SELECT pg_advisory_xact_lock($1::integer, $2::integer),
  set_config('plan_cache_mode', 'force_custom_plan', true),
  set_config('enable_seqscan', 'on', true),
  set_config('enable_bitmapscan', 'on', true),
  set_config('enable_sort', 'on', true),
  set_config('max_parallel_workers_per_gather', '0', true),
  set_config('work_mem', '64MB', true),
  set_config('statement_timeout', '20s', true)
