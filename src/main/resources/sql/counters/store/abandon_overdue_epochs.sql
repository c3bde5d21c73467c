-- Ends the epoch of each partition that has more than its share of $1 invalidations
-- (repair_markers). Those stay until the next epoch is claimed, but no more are added.
UPDATE partitions
SET live = false
WHERE live AND EXISTS (
  SELECT FROM repair_markers
  WHERE partition = partitions.id
  OFFSET $1::integer / (SELECT count(*) FROM partitions))
