-- $1 a target, $2 a counter; $3, $4 the last entry of the page before; $5 the most rows.
-- Rows: the users who hold that reaction, newest first.
SELECT at, user_id FROM reaction_rows
WHERE target = $1 AND choice = $2 AND choice >= 0 AND (at, user_id) < ($3::bigint, $4::text)
ORDER BY at DESC, user_id DESC
LIMIT $5::integer
