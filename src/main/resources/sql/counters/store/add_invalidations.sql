-- Adds invalidations (repair_markers) for targets, unless their changes came through the live epoch.
-- A change that did not come through one of its target's present shards invalidates them all, in any
-- epoch. The transaction must hold the shared lock on epochs, which keeps layouts as they are too.
-- $1 types, $2 targets, $3 shards, $4 the partition hashes of the unsplit targets; $5 the epoch that
-- the changes came through, or 0; $6 whether their members may have changed.
-- One row: the purge floor.
WITH changed AS MATERIALIZED (
  SELECT changed.*, coalesce(
    (SELECT shards FROM layouts WHERE target = changed.target AND type = changed.type), '{0}') AS present
  FROM unnest($1::integer[], $2::text[], $3::bigint[], $4::integer[]) AS changed (type, target, shard, home)
  WHERE EXISTS (SELECT FROM partitions WHERE live AND epoch <> $5::bigint)
    OR EXISTS (SELECT FROM layouts) OR 0 <> ANY ($3::bigint[])
), added AS (
  INSERT INTO repair_markers (partition, type, target, shard, members)
  SELECT holder.id, changed.type, changed.target, part, $6::boolean
  FROM changed,
  unnest(CASE WHEN shard = ANY (present) THEN ARRAY[shard] ELSE present END) AS part,
  LATERAL (
    SELECT * FROM partitions
    WHERE id = (CASE part WHEN 0 THEN home ELSE part % 1024 END)::integer % (SELECT max(id) + 1 FROM partitions)
    OFFSET 0
  ) AS holder
  WHERE live AND (epoch <> $5::bigint OR part <> shard)
)
SELECT at FROM purge_floor
