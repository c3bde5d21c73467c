-- Computes every rollup of the users $1, and stores those that differ. It skips a user whose own target
-- is deleted. The rollups must be locked, and the transaction must hold the shared lock on erasures.
-- Rows: for each count that it changed, the user type, the user, and, if $2, whether the queue has
-- nothing that could explain the difference.
WITH computed AS MATERIALIZED (
  SELECT users.id, rollups.type, rollups.counter, greatest(-9007199254740991, least(9007199254740991,
    CASE WHEN given = '{}' THEN 0 ELSE (
      SELECT count(*) FROM reaction_rows WHERE user_id = users.id AND (choice = ANY (given)) IS TRUE
    ) END
    + CASE WHEN received = '{}' THEN 0 ELSE (
      SELECT coalesce(sum(value - coalesce(held, 0)), 0)
      FROM (
        SELECT type, target FROM target_rows WHERE owner = users.id AND type <> rollups.type AND access % 4 <> 3
        UNION ALL
        SELECT rollups.type, users.id
      ) AS owned, LATERAL (
        SELECT value, held FROM count_rows
        WHERE target = owned.target AND type = owned.type AND (counter = ANY (received)) IS TRUE OFFSET 0
      ) AS counted
    ) END))::bigint AS value,
    coalesce((SELECT value FROM count_rows WHERE target = users.id AND counter = rollups.counter), 0) AS stored
  FROM (SELECT unnest($1::text[]) COLLATE "C" AS id) AS users, rollups
  WHERE NOT EXISTS (SELECT FROM target_rows WHERE target = users.id AND type = rollups.type AND access % 4 = 3 OFFSET 0)
), written AS (
  INSERT INTO count_rows AS stored (target, counter, type, value, revision)
  SELECT id, counter, type, value, 1 FROM computed WHERE value <> computed.stored
  ON CONFLICT (target, counter) DO UPDATE SET value = excluded.value, revision = coalesce(stored.revision, 0) + 1
  RETURNING type, target
)
SELECT type, target, $2::boolean AND target <> ALL (ARRAY(
  SELECT CASE WHEN entry.type IS NULL OR entry.type IN (SELECT type FROM rollups) THEN entry.id
    ELSE coalesce((SELECT owner FROM target_rows WHERE target = entry.id COLLATE "C" AND type = entry.type), '') END COLLATE "C"
  FROM stale_entries, unnest(types, ids) AS entry (type, id) WHERE queue = 'rollups'))
FROM written
