-- $1 a user, $2 the erasure's time, $3 the row limit.
-- Rows: the user's comments: type, target, counter, id.
SELECT (SELECT type_id FROM counters WHERE counters.id = counter), target, counter, id
FROM comments
WHERE user_id = $1 AND at <= timestamptz 'epoch' + $2::bigint * interval '1 microsecond'
LIMIT $3::integer
