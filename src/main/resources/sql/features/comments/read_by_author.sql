-- Rows: a page of a user's comments on targets of any state, newest first. $1 the user, $2 a counter,
-- $3 the last id of the previous page, $4 the row limit.
SELECT id, user_id, text, parent, at, replies, target FROM comments
WHERE user_id = $1 AND (counter = $2) IS TRUE -- IS TRUE keeps the indexes by target out of the plan
  AND (at, id) < (coalesce((SELECT at FROM comments WHERE id = $3::bigint), 'infinity'), $3)
ORDER BY at DESC, id DESC
LIMIT $4::integer
