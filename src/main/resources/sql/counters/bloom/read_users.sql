-- Rows: the next page of a target's reactions and tombstones.
-- $1, $2, $3 the last row of the page before; $4 the size of a page; $5 the target.
SELECT choice, at, user_id FROM reaction_rows
WHERE target = $5 AND choice >= 0 AND (choice, at, user_id) > ($1::integer, $2::bigint, $3::text)
ORDER BY choice, at, user_id
LIMIT $4::integer
