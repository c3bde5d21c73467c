-- $1 a user, $2 a counter; $3, $4 the last entry of the page before; $5 the most rows.
-- Rows: the targets on which the user holds that reaction, newest first.
SELECT at, target FROM reaction_rows
WHERE user_id = $1 AND choice = $2 AND choice > 0 AND (at, target) < ($3::bigint, $4::text)
ORDER BY at DESC, target DESC
LIMIT $5::integer
