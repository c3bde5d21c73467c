-- Rows: a page of the reactions of target $2 of type $1: choice, at, user, group, version, in_history.
-- $3, $4, $5 the first three of those for the last row of the page before; $6 the row limit.
-- There are none unless the target's rows are being moved, by the cleanup with the id $7.
SELECT found.*
FROM (SELECT id FROM counters WHERE type_id = $1 AND id >= $3::integer ORDER BY id) AS own,
  LATERAL (
    SELECT choice, at, user_id, group_id, version, in_history FROM reaction_rows
    WHERE target = $2 AND choice = own.id AND choice >= 0
      AND (at, user_id) > (CASE own.id WHEN $3::integer THEN $4::bigint ELSE -9223372036854775807 END, $5::text)
    ORDER BY at, user_id LIMIT $6::integer
  ) AS found
WHERE EXISTS (SELECT FROM target_rows WHERE target = $2 AND type = $1 AND cleanup = 'moving' AND cleanup_id = $7)
ORDER BY choice, at, user_id LIMIT $6::integer
