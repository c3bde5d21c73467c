-- The form of delete_reactions.sql for Citus.
DELETE FROM reaction_rows WHERE target = $2 AND (user_id, group_id) IN (
  SELECT user_id, group_id FROM reaction_rows
  WHERE target = $2 AND choice >= 0 AND choice = ANY (ARRAY(SELECT id FROM counters WHERE type_id = $1))
  LIMIT $3::integer)
RETURNING user_id
