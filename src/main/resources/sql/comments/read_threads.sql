-- $1 target, $2 counter, $3 the last id of the page before, $4 the most rows.
-- Rows: top-level comments, newest first. The range on parent keeps the primary key, which has the
-- same order of ids, from being walked instead.
SELECT * FROM comments
WHERE target = $1 AND counter = $2 AND listed AND parent BETWEEN 0 AND 0 AND (parent, id) < (0, $3::bigint)
ORDER BY parent DESC, id DESC
LIMIT $4::integer
