-- Rows: the next page of a target's idempotency keys.
-- $1, $2, $3 the last row of the page before; $4 the size of a page; $5 the target.
SELECT counter, user_id, key FROM addition_keys
WHERE target = $5 AND (counter, user_id, key) > ($1::integer, $2::text, $3::text)
ORDER BY counter, user_id, key
LIMIT $4::integer
