-- Rows: the type and id of the targets with counts, in the order of ids: all those of the next $2 ids
-- after $1. There are none if nothing is ranked.
WITH page AS MATERIALIZED (
  SELECT target, array_agg(DISTINCT type) AS types FROM count_rows
  WHERE target > $1::text AND (SELECT count(*) > 0 FROM derivations WHERE queue = 'rankings')
  GROUP BY target ORDER BY target LIMIT $2::integer
)
SELECT unnest(types), target FROM page ORDER BY target
