-- $1 a user, $2 the erasure's time, $3 the row limit.
-- Rows: the user's reactions: type, target, counter, group, version.
-- IS TRUE hides the condition of the index by target, which would be scanned whole.
SELECT (SELECT type_id FROM counters WHERE id = choice), target, choice, group_id, version
FROM reaction_rows
WHERE user_id = $1 AND (choice > 0) IS TRUE AND version <= $2
ORDER BY target, group_id
LIMIT $3::integer
