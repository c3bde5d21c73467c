-- Records that a running gateway declares a derivation. While gateways disagree, the one that started
-- last decides. $1 the counter, $2 the type, $3 and $4 the counters given and received, $5 for how many
-- ms the gateway has been running, $6 the kind. The definitions must be locked.
-- One row: whether its definition is new, so that it needs a backfill.
WITH earlier AS (
  SELECT given = $3::integer[] AND received = $4::integer[] AS same FROM derivations WHERE counter = $1 AND kind = $6
), declared AS (
  INSERT INTO derivations AS stored (counter, kind, type, given, received, declared_at, seen_at)
  VALUES ($1, $6, $2, $3, $4, now() - $5::bigint * interval '1 millisecond', now())
  ON CONFLICT (counter, kind) DO UPDATE
  SET type = excluded.type, given = excluded.given, received = excluded.received, seen_at = excluded.seen_at,
    declared_at = CASE WHEN (SELECT same FROM earlier) THEN greatest(stored.declared_at, excluded.declared_at)
                       ELSE excluded.declared_at END
  WHERE (SELECT same FROM earlier) OR excluded.declared_at > stored.declared_at
    OR stored.seen_at < now() - interval '1 minute'
  RETURNING 1
)
SELECT EXISTS (SELECT FROM declared) AND NOT EXISTS (SELECT FROM earlier WHERE same)
