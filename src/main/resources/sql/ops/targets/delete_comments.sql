-- Deletes up to $3 comments of target $2 of type $1.
DELETE FROM comments WHERE id = ANY (ARRAY(
  SELECT found.id FROM counters, LATERAL (
    (SELECT id FROM comments WHERE target = $2 AND counter = counters.id AND listed LIMIT $3::integer)
    UNION ALL
    (SELECT id FROM comments WHERE target = $2 AND counter = counters.id AND NOT listed LIMIT $3::integer)
  ) AS found
  WHERE type_id = $1 LIMIT $3::integer))
