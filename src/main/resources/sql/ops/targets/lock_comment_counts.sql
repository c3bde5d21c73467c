-- Locks the counts of comments of target $3 of type $1, for the counters that target $2 has too.
INSERT INTO count_rows AS stored (target, type, counter, value, held, writes, revision)
SELECT $3::text, $1::integer, counter, 0, 0, 0, 1 FROM count_rows
WHERE target = $2 AND counter = ANY (ARRAY(SELECT id FROM counters WHERE type_id = $1 AND kind = 'comments'))
ORDER BY counter
ON CONFLICT (target, counter) DO UPDATE SET value = stored.value WHERE false
