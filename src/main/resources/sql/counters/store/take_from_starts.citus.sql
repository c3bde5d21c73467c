-- The form of take_from_starts.sql for Citus.
WITH earlier AS MATERIALIZED (
  SELECT * FROM imported_counts WHERE target = ANY ($1::text[])
), gained AS MATERIALIZED (
  SELECT * FROM unnest($1::text[], $2::integer[], $3::integer[], $4::bigint[]) AS gained (target, counter, type, reactions)
), found AS MATERIALIZED (
  SELECT *, CASE WHEN start > 0 THEN least(start, reactions) ELSE 0 END AS taken
  FROM gained JOIN earlier USING (target, counter)
), recorded AS (
  INSERT INTO imported_counts (target, counter, start, listed)
  SELECT target, counter, start - taken, greatest(listed + reactions, 0) FROM found
  ON CONFLICT (target, counter) DO UPDATE SET start = excluded.start, listed = excluded.listed
)
INSERT INTO count_rows AS stored (target, counter, type, value)
SELECT target, counter, type, -taken FROM found WHERE taken <> 0
ON CONFLICT (target, counter) DO UPDATE SET value = stored.value + excluded.value
