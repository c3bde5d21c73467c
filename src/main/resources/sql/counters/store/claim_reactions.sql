-- Inserts the reactions that are absent, and locks the others without changing them. It is an upsert
-- because FOR UPDATE cannot lock an absent row.
-- $1 users, $2 targets, $3 groups, $4 choices, $5 versions, $6 the times that lists show, $7 whether
-- in trending: distinct, in lock order. $8 whether an import writes them, $9 the counters with a history.
-- Rows: those that were already there.
WITH claimed AS (
  INSERT INTO reaction_rows AS stored (user_id, target, group_id, choice, version, at, in_trending, imported, in_history)
  SELECT *, $8::boolean, choice = ANY ($9::integer[]) FROM unnest(
    $1::text[], $2::text[], $3::integer[], $4::integer[], $5::bigint[], $6::bigint[], $7::boolean[])
    AS given (user_id, target, group_id, choice)
  ON CONFLICT (user_id, target, group_id) DO UPDATE SET version = stored.version
  RETURNING user_id, target, group_id, choice, version, at, in_trending, imported, in_history, xmax <> 0 AS existed
)
SELECT user_id, target, group_id, choice, version, at, in_trending, imported, in_history FROM claimed WHERE existed
