-- Rows: the type and id of the targets with counts, in the order of ids: all those of the next $2 ids
-- after $1. There are none if nothing is ranked.
SELECT found.type, page.target
FROM (
  SELECT DISTINCT target FROM count_rows
  WHERE target > $1::text AND EXISTS (SELECT FROM derivations WHERE queue = 'rankings')
  ORDER BY target LIMIT $2::integer
) AS page, LATERAL (SELECT DISTINCT type FROM count_rows WHERE target = page.target) AS found
ORDER BY page.target
