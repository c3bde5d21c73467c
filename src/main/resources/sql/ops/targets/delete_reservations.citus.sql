-- The form of delete_reservations.sql for Citus.
DELETE FROM reservations WHERE target = $2 AND (counter, id) IN (
  SELECT counter, id FROM reservations
  WHERE target = $2 AND counter = ANY (ARRAY(SELECT id FROM counters WHERE type_id = $1))
  LIMIT $3::integer)
