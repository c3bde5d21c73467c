-- $1 a user, $2 a counter; $3, $4 the last entry of the page before; $5 the most rows.
-- Rows: the targets on which the user holds that reaction, newest first, unless hidden or deleted.
-- If $6, hidden ones are included.
--
-- Only one half runs. The first sorts the user's entries in the primary key. The second is for a
-- table that was too large to migrate, and still has an index by user. Without that index, the
-- condition that it needs could make the planner scan the whole index by target.
SELECT at, target
FROM (
  (SELECT at, target FROM reaction_rows
   WHERE to_regclass('reaction_rows_by_user') IS NULL
     AND user_id = $1 AND choice = $2 AND (at, target) < ($3::bigint, $4::text)
   ORDER BY at DESC, target DESC)
  UNION ALL
  (SELECT at, target FROM reaction_rows
   WHERE to_regclass('reaction_rows_by_user') IS NOT NULL AND choice > 0
     AND user_id = $1 AND choice = $2 AND (at, target) < ($3::bigint, $4::text)
   ORDER BY at DESC, target DESC)
  ORDER BY at DESC, target DESC OFFSET 0
) AS reacted
WHERE NOT EXISTS (
  SELECT FROM target_rows
  WHERE target = reacted.target AND type = (SELECT type_id FROM counters WHERE id = $2) AND access % 4 >= CASE WHEN $6::boolean THEN 3 ELSE 2 END
  OFFSET 0)
ORDER BY at DESC, target DESC
LIMIT $5::integer
