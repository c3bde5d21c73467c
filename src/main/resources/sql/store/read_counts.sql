-- $1 types, $2 targets. Rows: each target's counts, by the target's position from 1.
SELECT position::integer, counter, value
FROM unnest($1::integer[], $2::text[]) WITH ORDINALITY AS wanted (type, target, position)
JOIN count_rows USING (type, target)
