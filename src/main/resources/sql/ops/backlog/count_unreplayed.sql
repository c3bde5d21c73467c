-- Counts the changes in replay buffers that the streams may have lost: those older than the
-- horizon. That is the start of the newest epoch, or the request's time if a partition cannot be
-- read. $1 each partition's epoch in Redis, or 0; $2 the age of the request in ms.
-- One row: 0 if there are no such changes, or else the size of all the buffers, and at least 1; and
-- how many gateways have sent no heartbeat since the horizon.
WITH horizon AS (
  SELECT max(CASE
    WHEN live AND epoch = ($1::bigint[])[id + 1] THEN claimed_at
    ELSE now() - $2::bigint * interval '1 millisecond'
  END) AS at
  FROM partitions
)
SELECT CASE WHEN bool_or(stored_before < horizon.at) THEN greatest(sum(kept), 1)::bigint ELSE 0 END,
  count(*) FILTER (WHERE seen_at < horizon.at)
FROM gateways, horizon
WHERE seen_at > now() - interval '10 seconds'
