-- Deletes up to $3 reactions of target $2 of type $1, of any counter that was ever declared.
-- Rows: the user and the counter of each.
-- The first condition tells Citus the shard, and its collation keeps it from an index.
DELETE FROM reaction_rows WHERE target = $2 COLLATE "POSIX" AND ctid = ANY (ARRAY(
  SELECT place FROM counters, LATERAL (
    SELECT ctid AS place FROM reaction_rows
    WHERE target = $2 AND choice = counters.id AND choice >= 0 LIMIT $3::integer
  ) AS found
  WHERE type_id = $1 LIMIT $3::integer))
RETURNING user_id, choice
