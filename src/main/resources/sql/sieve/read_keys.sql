-- $1 a target; $2, $3, $4 the last row of the page before; $5 the size of a page.
-- Rows: the next of its idempotency keys.
SELECT counter, user_id, key FROM addition_keys
WHERE target = $1 AND (counter, user_id, key) > ($2::integer, $3::text, $4::text)
ORDER BY counter, user_id, key
LIMIT $5::integer
