-- Begins a change from $1 to $2 partitions, and ends every epoch. The transaction must hold the shared
-- lock on epochs. $3 whether a gateway that has long been silent may be taken to have stopped.
-- One row: BEGUN, or else what is in the way: OLD_GATEWAY, OTHER_SETTING or OTHER_CHANGE.
WITH obstacle AS (
  SELECT CASE
    WHEN EXISTS (
      SELECT FROM gateways WHERE events IS NULL AND (seen_at > now() - interval '1 minute' OR NOT $3::boolean))
    THEN 'OLD_GATEWAY'
    WHEN EXISTS (
      SELECT FROM gateways
      WHERE gateways.partitions <> $2::integer AND (seen_at > now() - interval '10 seconds' OR NOT $3::boolean))
    THEN 'OTHER_SETTING'
  END AS name
), begun AS (
  INSERT INTO repartitioning (old_count, new_count)
  SELECT $1::integer, $2::integer FROM obstacle
  WHERE name IS NULL AND (SELECT count(*) FROM partitions) = $1::integer
  ON CONFLICT DO NOTHING
  RETURNING id
), ended AS (
  UPDATE partitions SET live = false WHERE live AND EXISTS (SELECT FROM begun)
)
SELECT CASE WHEN EXISTS (SELECT FROM begun) THEN 'BEGUN' ELSE coalesce(name, 'OTHER_CHANGE') END
FROM obstacle
