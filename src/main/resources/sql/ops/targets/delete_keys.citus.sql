-- The form of delete_keys.sql for Citus.
DELETE FROM addition_keys WHERE target = $2 AND (counter, user_id, key) IN (
  SELECT counter, user_id, key FROM addition_keys
  WHERE target = $2 AND counter = ANY (ARRAY(SELECT id FROM counters WHERE type_id = $1))
  LIMIT $3::integer)
