-- Deletes up to $3 tombstones of target $2 in the groups $1. A tombstone does not store its type.
-- The first condition tells Citus the shard, and its collation keeps it from an index.
DELETE FROM reaction_rows WHERE target = $2 COLLATE "POSIX" AND ctid = ANY (ARRAY(
  SELECT ctid FROM reaction_rows
  WHERE target = $2 AND choice BETWEEN 0 AND 0 -- BETWEEN avoids the index of all tombstones
    AND group_id = ANY ($1::integer[])
  LIMIT $3::integer))
