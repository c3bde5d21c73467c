-- The form of lock_counts.sql for Citus. Workers lock their rows at the same time, so the coordinator first
-- puts the transactions in order.
INSERT INTO count_rows AS stored (target, counter, type, value)
SELECT target, counter, type, 0 FROM (
  SELECT *, pg_advisory_xact_lock(hashtext(target), counter)
  FROM unnest($1::text[], $2::integer[], $3::integer[]) AS wanted (target, counter, type)
  ORDER BY target COLLATE "C", counter
) AS locked
ON CONFLICT (target, counter) DO UPDATE SET value = stored.value WHERE false
