-- Rows: a page of user $1's reactions: type, target, counter, group, version.
-- $2, $3 the last target and group of the page before; $4 the row limit.
-- IS TRUE hides the condition of the index by target, which would be scanned whole.
SELECT (SELECT type_id FROM counters WHERE id = choice), target, choice, group_id, version
FROM reaction_rows
WHERE user_id = $1 AND (target, group_id) > ($2::text, $3::integer) AND (choice > 0) IS TRUE
ORDER BY target, group_id
LIMIT $4::integer
