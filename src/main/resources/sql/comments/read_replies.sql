-- $1 target, $2 counter, $3 a thread, $4 the last id of the page before, $5 the most rows.
-- Rows: its live replies, oldest first. The range on parent keeps the primary key, which has the
-- same order of ids, from being walked instead.
SELECT * FROM comments
WHERE target = $1 AND counter = $2 AND listed AND (parent, id) > ($3::bigint, $4::bigint) AND parent <= $3
ORDER BY parent, id
LIMIT $5::integer
