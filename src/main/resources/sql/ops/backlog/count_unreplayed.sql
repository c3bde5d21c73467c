-- Looks for kept changes that no stream vouches for: those from before the horizon. That is the
-- start of the youngest epoch or, if some partition cannot be read, the time of the question.
-- $1 each partition's epoch in Redis, or 0; $2 the age of the question in ms.
-- One row: if there may be such changes, all that the gateways keep, and at least 1; and how many
-- gateways have not spoken since the horizon.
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
