-- Rows: the $1 targets with the highest write rates (heat) on all gateways together: type, the
-- type's name, target, rate, and number of shards.
SELECT type, (SELECT min(known.type) FROM counters AS known WHERE type_id = hottest.type), target, rate,
  coalesce((SELECT cardinality(shards) FROM layouts WHERE target = hottest.target AND type = hottest.type), 1)
FROM (
  SELECT type, target COLLATE "C" AS target, sum(rate)::bigint AS rate
  FROM heat, unnest(types, targets, rates) AS seen (type, target, rate)
  WHERE seen_at > now() - interval '3 seconds'
  GROUP BY 1, 2 ORDER BY 3 DESC, 2 LIMIT $1::integer
) AS hottest
