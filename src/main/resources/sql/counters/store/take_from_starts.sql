-- Takes newly imported reactions out of their counts' starting values, as far as those reach.
-- A reaction that an import replaced with another is put back, if the count has a starting value.
-- $1 targets, $2 counters, $3 types, $4 the net gains in reactions. The counts must be locked.
WITH found AS MATERIALIZED (
  SELECT gained.*, start, listed, CASE WHEN start > 0 THEN least(start, reactions) ELSE 0 END AS taken
  FROM unnest($1::text[], $2::integer[], $3::integer[], $4::bigint[]) AS gained (target, counter, type, reactions),
  LATERAL (SELECT * FROM imported_counts WHERE target = gained.target AND counter = gained.counter OFFSET 0) AS earlier
), recorded AS (
  INSERT INTO imported_counts (target, counter, start, listed)
  SELECT target, counter, start - taken, greatest(listed + reactions, 0) FROM found
  ON CONFLICT (target, counter) DO UPDATE SET start = excluded.start, listed = excluded.listed
)
INSERT INTO count_rows AS stored (target, counter, type, value)
SELECT target, counter, type, -taken FROM found WHERE taken <> 0
ON CONFLICT (target, counter) DO UPDATE SET value = stored.value + excluded.value
