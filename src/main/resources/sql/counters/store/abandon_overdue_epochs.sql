-- Ends the epoch of each partition that holds more than its share of $1 markers.
-- Its markers stay until the next claim, and no more are written.
UPDATE partitions
SET live = false
WHERE live AND EXISTS (
  SELECT FROM repair_markers
  WHERE partition = partitions.id
  OFFSET $1::integer / (SELECT count(*) FROM partitions))
