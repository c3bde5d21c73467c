-- Rows: up to $3 of user $1's reactions: type, target, counter, group, version, at, and the time just
-- after user $2's erasure from before the time $4, or else the least time.
-- IS TRUE hides the condition of the index by target, which would be scanned whole.
SELECT (SELECT type_id FROM counters WHERE id = choice), target, choice, group_id, version, at,
  coalesce((SELECT at + 1 FROM erasures WHERE user_print = fingerprint($2) AND at < $4), -9223372036854775807)
FROM reaction_rows
WHERE user_id = $1 AND (choice > 0) IS TRUE
ORDER BY target, group_id
LIMIT $3::integer
