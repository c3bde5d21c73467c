-- Opens a target's next shards, unless another gateway already has. The epochs must be locked.
-- $1 type, $2 target, $3 the next shards, $4 the present ones.
WITH merged AS (
  DELETE FROM layouts WHERE type = $1 AND target = $2 AND next = '{0}' AND next = $3::bigint[] AND shards = $4::bigint[]
)
UPDATE layouts SET shards = next, next = NULL, since = clock_timestamp()
WHERE type = $1 AND target = $2 AND next <> '{0}' AND next = $3::bigint[]
