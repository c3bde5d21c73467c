-- Deletes published events. $1 a user, $2 the erasure's time, $3 the row limit.
DELETE FROM events WHERE position = ANY (ARRAY(
  SELECT position FROM events WHERE user_id = $1 AND at <= $2 LIMIT $3::integer))
