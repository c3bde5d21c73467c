-- Rows: the type and id of the own targets of up to $3 comments of target $2 of type $1. There are none
-- unless its rows are being deleted, by the cleanup with the id $4.
SELECT derivations.type, found.id::text
FROM derivations, LATERAL (
  (SELECT id FROM comments WHERE target = $2 AND counter = derivations.counter AND listed LIMIT $3::integer)
  UNION ALL
  (SELECT id FROM comments WHERE target = $2 AND counter = derivations.counter AND NOT listed LIMIT $3::integer)
) AS found
WHERE kind = 'likes' AND (SELECT type_id FROM counters WHERE id = derivations.counter) = $1
  AND EXISTS (SELECT FROM target_rows WHERE target = $2 AND type = $1 AND cleanup = 'emptying' AND cleanup_id = $4)
LIMIT $3::integer
