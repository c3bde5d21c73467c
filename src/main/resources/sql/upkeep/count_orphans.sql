-- Counts the kept changes that no stream vouches for: those from before the horizon. That is the
-- start of the youngest epoch or, if some partition cannot be read, the time of the question.
-- $1 each partition's epoch in Redis, or 0; $2 the age of the question in ms.
-- One row: the changes, and how many gateways have not spoken since the horizon.
WITH horizon AS (
  SELECT max(CASE
      WHEN live AND epoch = ($1::bigint[])[id + 1] THEN claimed_at
      ELSE now() - $2::bigint * interval '1 millisecond'
    END) AS at
  FROM partitions
)
SELECT coalesce(sum(greatest(kept, 1)), 0)::bigint, count(*) FILTER (WHERE seen_at < horizon.at)
FROM gateways, horizon
WHERE stored_before < horizon.at AND seen_at > now() - interval '10 seconds'
