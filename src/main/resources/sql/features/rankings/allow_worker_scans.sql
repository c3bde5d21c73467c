-- Citus only. Gives the workers the plans that begin_ranking.sql gives the coordinator.
SET LOCAL enable_seqscan = on;
SET LOCAL enable_bitmapscan = on;
SET LOCAL max_parallel_workers_per_gather = 0
