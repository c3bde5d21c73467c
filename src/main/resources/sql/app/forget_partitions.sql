-- Deletes the partitions, with their epochs and invalidations, unless a gateway has just started.
-- One row: whether it did.
WITH quiet AS (
  SELECT NOT EXISTS (SELECT FROM gateways WHERE seen_at > now() - interval '1 minute') AS yes
), invalidations AS (
  DELETE FROM repair_markers WHERE (SELECT yes FROM quiet)
), forgotten AS (
  DELETE FROM partitions WHERE (SELECT yes FROM quiet)
)
SELECT yes FROM quiet
