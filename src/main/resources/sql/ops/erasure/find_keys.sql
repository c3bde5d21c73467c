-- $1 a user, $2 the row limit. Rows: the user's idempotency keys: type, target, counter, key.
SELECT (SELECT type_id FROM counters WHERE id = counter), target, counter, key
FROM addition_keys WHERE user_id = $1 AND user_id >= ' '
ORDER BY user_id LIMIT $2::integer
