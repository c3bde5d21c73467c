-- The form of scan_gains.sql for Citus.
SELECT coalesce(array_agg(target ORDER BY gain DESC, target), '{}'),
  coalesce(array_agg(least(gain, 9007199254740991)::bigint ORDER BY gain DESC, target), '{}')
FROM (
  SELECT gainers.* FROM (
    SELECT target, sum(gain) AS gain
    FROM (
      SELECT target, gain FROM hourly_gains
      WHERE counter = $1 AND hour >= 0 AND hour >= floor(extract(epoch FROM now()) / 3600)::integer - $2
      UNION ALL
      SELECT target, -gain FROM recent_gains
      WHERE counter = $1
        AND period >= 12 * (floor(extract(epoch FROM now()) / 3600)::integer - $2)
        AND period < CASE WHEN $2 < 12 THEN floor(extract(epoch FROM now()) / 300)::integer - 12 * $2 ELSE 0 END
    ) AS within
    GROUP BY target HAVING sum(gain) > 0
  ) AS gainers
  WHERE NOT EXISTS (
    SELECT FROM target_rows JOIN counters ON type_id = target_rows.type
    WHERE target = gainers.target AND counters.id = $1 AND access % 4 >= 2)
  ORDER BY gain DESC, gainers.target LIMIT $3::integer
) AS best
