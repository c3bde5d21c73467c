-- Rows: up to $3 of user $1's reactions: type, target, counter, group, version, at, in_history, and the
-- earliest time of a copy for user $2. That is after an erasure from before the time $4, which would drop it.
-- IS TRUE hides the condition of the index by target, which would be scanned whole.
SELECT (SELECT type_id FROM counters WHERE id = choice), target, choice, group_id, version, at, in_history,
  coalesce((SELECT at + 1 FROM erasures WHERE user_print = fingerprint($2) AND at < $4), -9223372036854775807) AS earliest
FROM reaction_rows
WHERE user_id = $1 AND (choice > 0) IS TRUE
ORDER BY target, group_id
LIMIT $3::integer
