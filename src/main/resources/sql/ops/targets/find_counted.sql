-- $1 types, $2 targets. Rows: the type and id of those that have a count, and so may have other rows.
SELECT type, target FROM unnest($1::integer[], $2::text[]) AS wanted (type, target)
WHERE EXISTS (SELECT FROM count_rows WHERE target = wanted.target AND type = wanted.type OFFSET 0)
