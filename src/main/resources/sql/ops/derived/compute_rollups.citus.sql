-- The form of compute_rollups.sql for Citus.
WITH users AS MATERIALIZED (
  SELECT id, rollups.* FROM unnest($1::text[] COLLATE "C") AS users (id), rollups
), given AS MATERIALIZED (
  SELECT id, counter, count(*) AS value FROM users JOIN reaction_rows ON user_id = id AND choice = ANY (given)
  GROUP BY id, counter
), of_owned AS MATERIALIZED (
  SELECT id, users.counter, sum(value - coalesce(held, 0)) AS value
  FROM users
  JOIN target_rows AS owned ON owner = id AND owned.type <> users.type AND access % 4 <> 3
  JOIN count_rows AS counted ON (counted.target, counted.type) = (owned.target, owned.type) AND counted.counter = ANY (received)
  GROUP BY id, users.counter
), own AS MATERIALIZED (
  SELECT * FROM count_rows WHERE target = ANY ($1::text[])
), gone AS MATERIALIZED (
  SELECT target, type FROM target_rows WHERE target = ANY ($1::text[]) AND access % 4 = 3
), parts AS MATERIALIZED (
  SELECT * FROM given
  UNION ALL
  SELECT * FROM of_owned
  UNION ALL
  SELECT id, users.counter, value - coalesce(held, 0)
  FROM users JOIN own ON (own.target, own.type) = (id, users.type) AND own.counter = ANY (received)
), computed AS MATERIALIZED (
  SELECT id, type, counter, greatest(-9007199254740991, least(9007199254740991, coalesce(sum(value), 0)))::bigint AS value
  FROM users LEFT JOIN parts USING (id, counter)
  WHERE (id, type) NOT IN (SELECT * FROM gone)
  GROUP BY id, type, counter
), written AS (
  INSERT INTO count_rows AS stored (target, counter, type, value, revision)
  SELECT id, computed.counter, computed.type, computed.value, 1
  FROM computed LEFT JOIN own ON (own.target, own.counter) = (id, computed.counter)
  WHERE computed.value <> coalesce(own.value, 0)
  ON CONFLICT (target, counter) DO UPDATE SET value = excluded.value, revision = coalesce(stored.revision, 0) + 1
  RETURNING type, target
), queued AS MATERIALIZED (
  SELECT entry.type, entry.id COLLATE "C", entry.type IS NULL OR entry.type IN (SELECT type FROM rollups) AS is_user
  FROM stale_entries, unnest(types, ids) AS entry (type, id) WHERE queue = 'rollups' AND $2::boolean
), explained AS MATERIALIZED (
  SELECT id FROM queued WHERE is_user
  UNION ALL
  SELECT owner FROM queued JOIN target_rows ON (target, target_rows.type) = (id, queued.type) WHERE owner IS NOT NULL
)
SELECT type, target, $2::boolean AND target NOT IN (SELECT id FROM explained) FROM written
