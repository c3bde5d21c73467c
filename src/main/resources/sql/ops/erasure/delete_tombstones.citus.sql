-- The form of delete_tombstones.sql for Citus. It returns all that it found, because a purge may have
-- deleted those first, and no rows would mean that none are left.
WITH found AS MATERIALIZED (
  SELECT target, group_id FROM reaction_rows WHERE user_id = $1 AND (choice = 0 AND version <= $2) IS TRUE
  LIMIT $3::integer
), deleted AS (
  DELETE FROM reaction_rows AS stored USING found
  WHERE user_id = $1 AND (stored.target, stored.group_id) = (found.target, found.group_id) AND (choice = 0 AND version <= $2) IS TRUE
), types AS MATERIALIZED (
  SELECT DISTINCT target, type FROM count_rows WHERE target = ANY (ARRAY(SELECT target FROM found))
)
SELECT type, target FROM found JOIN types USING (target)
