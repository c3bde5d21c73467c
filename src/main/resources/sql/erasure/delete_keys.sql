-- Deletes idempotency keys. $1 a user, $2 the latest time, $3 the most rows.
DELETE FROM addition_keys WHERE ctid = ANY (ARRAY(
  SELECT ctid FROM addition_keys WHERE user_id = $1 AND user_id <> '' AND at <= $2
  LIMIT $3::integer FOR UPDATE))
