-- $1, $2 the last row of the page before; $3 the size of a page.
-- Rows: the next counts, each with its target's type.
SELECT target, counter, type FROM count_rows
WHERE (target, counter) > ($1::text, $2::integer)
ORDER BY target, counter
LIMIT $3::integer
