-- Closes a target's shards and picks the next ones, unless another change is under way or their
-- number would stay the same. An automatic choice never replaces one that was made by hand.
-- $1 type, $2 target, $3 the partition of each next shard, $4 whether the choice is automatic.
INSERT INTO layouts AS stored (type, target, shards, next, automatic, since)
SELECT $1::integer, $2::text, '{0}', CASE WHEN cardinality($3::integer[]) = 1 THEN '{0}'
    ELSE ARRAY(SELECT nextval('shard_numbers') * 1024 + unnest FROM unnest($3::integer[])) END,
  $4::boolean, clock_timestamp()
WHERE cardinality($3::integer[]) > 1 OR EXISTS (SELECT FROM layouts WHERE type = $1 AND target = $2)
ON CONFLICT (target, type) DO UPDATE
SET automatic = excluded.automatic, since = excluded.since,
  next = CASE WHEN cardinality(stored.shards) <> cardinality(excluded.next) THEN excluded.next END
WHERE stored.next IS NULL AND (stored.automatic OR NOT excluded.automatic)
