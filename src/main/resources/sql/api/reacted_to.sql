-- $1 a user, $2 a counter; $3, $4 the last entry of the page before; $5 the most rows.
-- Rows: the targets on which the user holds that reaction, newest first, each with its access.
--
-- Only one half runs. The first sorts the user's entries in the primary key. The second is for a
-- table that was too large to migrate, and still has an index by user. Without that index, the
-- condition that it needs could make the planner scan the whole index by target.
SELECT at, target, coalesce((
  SELECT access FROM target_rows
  WHERE target = reacted.target AND type = (SELECT type_id FROM counters WHERE id = $2)), 0)
FROM (
  (SELECT at, target FROM reaction_rows
   WHERE to_regclass('reaction_rows_by_user') IS NULL
     AND user_id = $1 AND choice = $2 AND (at, target) < ($3::bigint, $4::text)
   ORDER BY at DESC, target DESC LIMIT $5::integer)
  UNION ALL
  (SELECT at, target FROM reaction_rows
   WHERE to_regclass('reaction_rows_by_user') IS NOT NULL AND choice > 0
     AND user_id = $1 AND choice = $2 AND (at, target) < ($3::bigint, $4::text)
   ORDER BY at DESC, target DESC LIMIT $5::integer)
) AS reacted
ORDER BY at DESC, target DESC
