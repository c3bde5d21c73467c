-- Deletes the rows that were created only to be locked. $1 types, $2 targets. If any has changed, the
-- transaction must hold the shared lock on epochs, which keeps layouts as they are.
-- Rows: for each shard of the other targets: type, target, shard, access, revision. Unchanged ones are
-- included, because a repeated request must not be answered before the cache shows its first attempt.
WITH locked AS MATERIALIZED (
  SELECT found.*
  FROM unnest($1::integer[], $2::text[]) AS wanted (type, target),
    LATERAL (SELECT ctid AS place, * FROM target_rows WHERE target = wanted.target AND type = wanted.type OFFSET 0) AS found
), unused AS (
  DELETE FROM target_rows WHERE ctid = ANY (ARRAY(SELECT place FROM locked WHERE revision = 0))
)
SELECT type, target, shard, access, revision
FROM locked, unnest(coalesce((SELECT shards FROM layouts WHERE target = locked.target AND type = locked.type), '{0}')) AS shard
WHERE revision > 0
