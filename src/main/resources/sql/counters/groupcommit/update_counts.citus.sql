-- The form of update_counts.sql for Citus.
WITH wanted AS MATERIALIZED (
  SELECT * FROM unnest($1::text[], $2::integer[], $3::integer[], $4::bigint[], $5::bigint[], $6::bigint[])
    AS wanted (target, counter, changed, more_value, more_held, more_writes)
), updated AS (
  UPDATE count_rows AS stored
  SET value = value + more_value * changed,
    held = CASE changed WHEN 1 THEN coalesce(held, 0) + more_held ELSE held END,
    writes = CASE changed WHEN 1 THEN coalesce(writes, 0) + more_writes ELSE writes END,
    revision = CASE changed WHEN 1 THEN coalesce(revision, 0) + 1 ELSE revision END
  FROM wanted WHERE (stored.target, stored.counter) = (wanted.target, wanted.counter) AND stored.target = ANY ($1::text[] COLLATE "POSIX")
  RETURNING type, stored.target, stored.counter, value, held, revision
), unused AS (
  DELETE FROM count_rows AS stored USING updated
  WHERE (stored.target, stored.counter) = (updated.target, updated.counter) AND updated.revision IS NULL AND updated.value = 0
    AND stored.target = ANY ($1::text[] COLLATE "POSIX") AND 0 = ANY ($3::integer[])
), split AS MATERIALIZED (
  SELECT target, type, shards[1] AS shard FROM layouts WHERE target = ANY ($1::text[])
)
SELECT type, target, counter, value - held, revision, coalesce(shard, 0)
FROM updated LEFT JOIN split USING (target, type) WHERE held IS NOT NULL
