-- Ranks a window anew, unless its result is younger than $4 ms. The window includes the whole of
-- the hour that it starts in. $1 counter, $2 hours, $3 the most targets.
INSERT INTO rankings (counter, hours, ranked_at, targets, gains)
SELECT $1::integer, $2::integer, statement_timestamp(), ranked.*
FROM (
  SELECT coalesce(array_agg(target ORDER BY gain DESC, target), '{}'),
    coalesce(array_agg(least(gain, 9007199254740991)::bigint ORDER BY gain DESC, target), '{}')
  FROM (
    SELECT target, sum(gain) AS gain FROM hourly_gains
    WHERE counter = $1 AND hour >= floor(extract(epoch FROM now()) / 3600)::integer - $2
    GROUP BY target HAVING sum(gain) > 0
    ORDER BY gain DESC, target LIMIT $3::integer
  ) AS best
  OFFSET 0
) AS ranked
WHERE NOT EXISTS (
  SELECT FROM rankings
  WHERE counter = $1 AND hours = $2
    AND ranked_at > statement_timestamp() - $4::integer * interval '1 millisecond')
ON CONFLICT (counter, hours) DO UPDATE
SET ranked_at = excluded.ranked_at, targets = excluded.targets, gains = excluded.gains
