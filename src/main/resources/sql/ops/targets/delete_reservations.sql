-- Deletes up to $3 reservations of target $2 of type $1.
DELETE FROM reservations WHERE ctid = ANY (ARRAY(
  SELECT place FROM counters, LATERAL (
    SELECT ctid AS place FROM reservations WHERE target = $2 AND counter = counters.id LIMIT $3::integer
  ) AS found
  WHERE type_id = $1 LIMIT $3::integer))
