-- Ranks a window by reading all of it. $1 counter, $2 hours, $3 the number of targets. The window's
-- start is rounded down to five minutes if it is under 12 hours long, and otherwise to the hour. So a
-- window is at most a twelfth too long. Hidden and deleted targets are left out.
-- One row: the targets, and their gains.
SELECT coalesce(array_agg(target ORDER BY gain DESC, target), '{}'),
  coalesce(array_agg(least(gain, 9007199254740991)::bigint ORDER BY gain DESC, target), '{}')
FROM (
  SELECT * FROM (
    SELECT target, sum(gain) AS gain
    FROM (
      SELECT target, gain FROM hourly_gains
      WHERE counter = $1 AND hour >= 0 AND hour >= floor(extract(epoch FROM now()) / 3600)::integer - $2
      UNION ALL
      SELECT target, -gain FROM recent_gains
      WHERE $2 < 12 AND counter = $1
        AND period >= 12 * (floor(extract(epoch FROM now()) / 3600)::integer - $2)
        AND period < floor(extract(epoch FROM now()) / 300)::integer - 12 * $2
    ) AS within
    GROUP BY target HAVING sum(gain) > 0
    ORDER BY gain DESC, target LIMIT $3::integer + 10000 -- a limit keeps the sort cheap
  ) AS gainers
  WHERE NOT EXISTS (
    SELECT FROM target_rows
    WHERE target = gainers.target AND type = (SELECT type_id FROM counters WHERE id = $1) AND access % 4 >= 2
    OFFSET 0)
  ORDER BY gain DESC, target LIMIT $3::integer
) AS best
