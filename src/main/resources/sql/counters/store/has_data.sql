-- Rows: one, if the counter $1 has a count. It may have to read all counts.
SELECT 1 FROM count_rows WHERE counter = $1 LIMIT 1
