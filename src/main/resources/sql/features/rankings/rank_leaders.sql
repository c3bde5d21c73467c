-- Ranks a window as scan_gains.sql does, with its parameters, but sums only candidates. $4 a tag or the
-- empty one, $5 the number of candidates, $6 the most targets with which a tag counts as rare.
-- One row: the targets, their gains, and whether it is certain that no other target has gained more.
--
-- A target's gain is a sum over buckets: the hours, and the negated periods that lie in the first hour
-- but before the window. Each bucket gives its leaders. Any other target has at most the last leader's
-- gain there, which gives each target an upper bound. The candidates are those with the highest bounds,
-- or all the targets of a rare tag.
WITH span AS MATERIALIZED (
  SELECT (SELECT type_id FROM counters WHERE id = $1) AS type,
    ARRAY(SELECT generate_series(hour - $2::integer, hour + 1)) AS hours, -- a tap may be dated ahead
    ARRAY(SELECT generate_series(12 * (hour - $2), period - 12 * $2 - 1) WHERE $2 < 12) AS periods,
    greatest($5::integer, 50000 / $2) AS depth
  FROM (SELECT floor(extract(epoch FROM now()) / 3600)::integer AS hour, floor(extract(epoch FROM now()) / 300)::integer AS period) AS now
), tagged AS MATERIALIZED (
  SELECT target, access FROM target_rows
  WHERE $4::text <> '' AND tags @> ARRAY[$4::text] AND tags <> '{}' AND type = (SELECT type FROM span)
  LIMIT $6::bigint + 1
), tag AS MATERIALIZED (
  SELECT $4 <> '' AND count(*) <= $6 AS is_rare FROM tagged
), leaders AS MATERIALIZED (
  SELECT bucket, found.* FROM span, unnest(hours) AS bucket, LATERAL (
    SELECT target, gain FROM hourly_gains WHERE counter = $1 AND hour = bucket AND hour >= 0 AND gain > 0
    ORDER BY gain DESC, target LIMIT depth
  ) AS found
  WHERE NOT (SELECT is_rare FROM tag)
  UNION ALL
  SELECT -bucket, found.* FROM span, unnest(periods) AS bucket, LATERAL (
    SELECT target, -gain FROM recent_gains WHERE counter = $1 AND period = bucket AND gain < 0
    ORDER BY gain, target LIMIT depth
  ) AS found
  WHERE NOT (SELECT is_rare FROM tag)
), cutoffs AS MATERIALIZED (
  SELECT bucket, CASE WHEN count(*) = (SELECT depth FROM span) THEN min(gain) ELSE 0 END AS cutoff
  FROM leaders GROUP BY bucket
), bounded AS MATERIALIZED (
  SELECT target, bound, row_number() OVER (ORDER BY bound DESC, target) AS place
  FROM (
    SELECT * FROM (
      SELECT target, sum(gain - cutoff) + (SELECT sum(cutoff) FROM cutoffs) AS bound
      FROM leaders JOIN cutoffs USING (bucket) GROUP BY target ORDER BY bound DESC, target OFFSET 0
    ) AS seen
    WHERE coalesce((
      SELECT access % 4 < 2 AND ($4 = '' OR $4 = ANY (tags)) FROM target_rows
      WHERE target = seen.target AND type = (SELECT type FROM span)), $4 = '')
    ORDER BY bound DESC, target LIMIT $5 + 1
  ) AS listed
), candidates AS (
  SELECT target FROM bounded WHERE place <= $5
  UNION ALL
  SELECT target FROM tagged WHERE (SELECT is_rare FROM tag) AND access % 4 < 2
), summed AS MATERIALIZED (
  SELECT target, gain - (
    SELECT coalesce(sum((SELECT gain FROM recent_gains WHERE (counter, period, target) = ($1, bucket, candidates.target))), 0)
    FROM unnest(periods) AS bucket
  ) AS gain
  FROM candidates, span, LATERAL (
    SELECT sum(gain) AS gain FROM hourly_gains WHERE target = candidates.target AND counter = $1 AND hour >= hours[1]
  ) AS hourly
  WHERE gain IS NOT NULL
)
SELECT coalesce(array_agg(target ORDER BY gain DESC, target), '{}'),
  coalesce(array_agg(least(gain, 9007199254740991)::bigint ORDER BY gain DESC, target), '{}'),
  CASE WHEN count(*) = $3::integer THEN min(gain) ELSE 0 END
    >= greatest(0, (SELECT sum(cutoff) FROM cutoffs), (SELECT bound FROM bounded WHERE place > $5))
FROM (SELECT * FROM summed WHERE gain > 0 ORDER BY gain DESC, target LIMIT $3::integer) AS best
