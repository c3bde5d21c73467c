-- Records starting values, and updates their counts. The starting values must be locked.
-- $1 targets, $2 counters, $3 types, $4 starting values, $5 listed reactions, $6 deltas.
-- The rows must be distinct, and in the order in which counts are locked.
WITH given AS (
  SELECT * FROM unnest($1::text[], $2::integer[], $3::integer[], $4::bigint[], $5::bigint[], $6::bigint[])
    AS given (target, counter, type, start, listed, delta)
), recorded AS (
  INSERT INTO imported_counts (target, counter, start, listed)
  SELECT target, counter, start, listed FROM given
  ON CONFLICT (target, counter) DO UPDATE SET start = excluded.start, listed = excluded.listed
)
INSERT INTO count_rows AS stored (target, counter, type, value)
SELECT target, counter, type, delta FROM given WHERE delta <> 0
ON CONFLICT (target, counter) DO UPDATE SET value = stored.value + excluded.value
