-- $1 a target; $2, $3, $4 the last row of the page before; $5 the size of a page.
-- Rows: the next of its reactions and tombstones.
SELECT choice, at, user_id FROM reaction_rows
WHERE target = $1 AND choice >= 0 AND (choice, at, user_id) > ($2::integer, $3::bigint, $4::text)
ORDER BY choice, at, user_id
LIMIT $5::integer
