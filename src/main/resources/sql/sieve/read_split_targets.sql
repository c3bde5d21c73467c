-- $1, $2 the last row of the page before; $3 the size of a page.
-- Rows: the next targets that have a layout, in the columns of read_targets.sql.
SELECT target, type, type FROM layouts
WHERE (target, type) > ($1::text, $2::integer)
ORDER BY target, type
LIMIT $3::integer
