-- Deletes tombstones. $1 a user, $2 the erasure's time, $3 the row limit.
-- Rows: type and id of the targets that may have had one. A tombstone does not store its type.
WITH deleted AS (
  DELETE FROM reaction_rows WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM reaction_rows
    WHERE user_id = $1 AND (choice = 0 AND version <= $2) IS TRUE -- IS TRUE avoids the index of all tombstones
    ORDER BY target, group_id LIMIT $3::integer FOR UPDATE))
  RETURNING target
)
SELECT found.type, deleted.target
FROM deleted, LATERAL (SELECT DISTINCT type FROM count_rows WHERE target = deleted.target) AS found
