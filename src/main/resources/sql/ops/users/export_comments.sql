-- Rows: a page of a user's comments.
-- $1 the user, $2 the `position` of the last row of the page before, or {}; $3 the row limit.
SELECT ARRAY[own.id::text] AS position, 'comment' AS kind,
  (SELECT type FROM counters WHERE id = own.counter) AS type, target AS id,
  (SELECT name FROM counters WHERE id = own.counter) AS counter,
  own.id::text AS comment, user_id AS user, text, nullif(parent, 0)::text AS parent, at, replies,
  edited_at AS "editedAt"
FROM comments AS own
WHERE user_id = $1 AND own.id + 0 > coalesce(($2::text[])[1]::bigint, 0) -- the sum keeps the primary key out of the plan
ORDER BY own.id + 0 LIMIT least($3::integer, 100) -- texts can be long
