-- The form of delete_tombstones.sql for Citus.
DELETE FROM reaction_rows WHERE target = $2 AND (user_id, group_id) IN (
  SELECT user_id, group_id FROM reaction_rows
  WHERE target = $2 AND choice BETWEEN 0 AND 0 AND group_id = ANY ($1::integer[])
  LIMIT $3::integer)
