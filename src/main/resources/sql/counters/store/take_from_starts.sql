-- Takes newly imported reactions out of their counts' starting values, as far as those reach.
-- $1 targets, $2 counters, $3 types, $4 the numbers of reactions. The counts must be locked.
WITH found AS MATERIALIZED (
  SELECT gained.*, start, listed, least(start, reactions) AS taken
  FROM unnest($1::text[], $2::integer[], $3::integer[], $4::bigint[]) AS gained (target, counter, type, reactions),
  LATERAL (SELECT * FROM imported_counts WHERE target = gained.target AND counter = gained.counter OFFSET 0) AS earlier
), recorded AS (
  INSERT INTO imported_counts (target, counter, start, listed)
  SELECT target, counter, start - taken, listed + reactions FROM found
  ON CONFLICT (target, counter) DO UPDATE SET start = excluded.start, listed = excluded.listed
)
INSERT INTO count_rows AS stored (target, counter, type, value)
SELECT target, counter, type, -taken FROM found WHERE taken > 0
ON CONFLICT (target, counter) DO UPDATE SET value = stored.value + excluded.value
