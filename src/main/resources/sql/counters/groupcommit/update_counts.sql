-- Writes each locked count that has changed, and deletes any that was created only to be locked.
-- $1 targets, $2 counters, $3 1 if it has changed; what to add to $4 value, $5 held, $6 writes.
-- Rows: the counts as callers see them: type, target, counter, value, revision, and the shard that
-- shows them. Unchanged counts are included, because a repeated request must not be answered before
-- the cache shows its first attempt.
WITH locked AS MATERIALIZED (
  SELECT found.*, wanted.changed = 1 AS changed, more_value, more_held, more_writes
  FROM unnest($1::text[], $2::integer[], $3::integer[], $4::bigint[], $5::bigint[], $6::bigint[])
    AS wanted (target, counter, changed, more_value, more_held, more_writes),
  LATERAL (
    SELECT ctid AS place, * FROM count_rows
    WHERE target = wanted.target AND counter = wanted.counter OFFSET 0
  ) AS found
), unused AS (
  DELETE FROM count_rows
  WHERE ctid = ANY (ARRAY(SELECT place FROM locked WHERE NOT changed AND revision IS NULL AND value = 0))
), revised AS (
  INSERT INTO count_rows (target, counter, type, value, held, writes, revision)
  SELECT target, counter, type, value + more_value, coalesce(held, 0) + more_held,
    coalesce(writes, 0) + more_writes, coalesce(revision, 0) + 1
  FROM locked WHERE changed
  ON CONFLICT (target, counter) DO UPDATE
  SET value = excluded.value, held = excluded.held, writes = excluded.writes, revision = excluded.revision
  RETURNING type, target, counter, value - held, revision
)
SELECT shown.*,
  coalesce((SELECT shards[1] FROM layouts WHERE target = shown.target AND type = shown.type), 0)
FROM (
  SELECT * FROM revised
  UNION ALL
  SELECT type, target, counter, value - held, revision FROM locked WHERE NOT changed AND held IS NOT NULL
) AS shown
