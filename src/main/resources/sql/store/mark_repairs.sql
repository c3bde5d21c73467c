-- Marks targets for repair in each live epoch but the one that their changes came through.
-- The transaction must hold the epochs.
-- $1 types, $2 targets, $3 placements; $4 the epoch that the changes came through, or 0;
-- $5 whether their members may have changed.
-- One row: the purge floor.
WITH marked AS (
  INSERT INTO repair_markers (partition, type, target, members)
  SELECT partitions.id, changed.type, changed.target, $5::boolean
  FROM unnest($1::integer[], $2::text[], $3::integer[]) AS changed (type, target, placement)
  JOIN partitions ON partitions.id = changed.placement % (SELECT max(id) + 1 FROM partitions)
  WHERE live AND epoch <> $4::bigint
    AND EXISTS (SELECT FROM partitions WHERE live AND epoch <> $4::bigint)
)
SELECT at FROM purge_floor
