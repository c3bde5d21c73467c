-- Copies the likes of some comments' own targets to the comments. The queue of rankings must be locked.
-- $1 types, $2 targets: distinct. Rows: the type and id of each whose comment was locked, and skipped.
WITH counted AS MATERIALIZED (
  SELECT changed.type, changed.target, liked.counter,
    CASE WHEN changed.target::numeric <= 9223372036854775807 THEN changed.target::bigint END AS id,
    CASE WHEN EXISTS (SELECT FROM target_rows WHERE target = changed.target AND type = changed.type AND access % 4 = 3) THEN 0
      ELSE greatest(0, (SELECT value FROM count_rows WHERE target = changed.target AND counter = liked.source)) END AS likes
  FROM unnest($1::integer[], $2::text[]) AS changed (type, target), LATERAL (
    SELECT counter, received[1] AS source FROM derivations WHERE kind = 'likes' AND type = changed.type OFFSET 0
  ) AS liked
  WHERE changed.target ~ '^[1-9][0-9]{0,18}$'
), differing AS MATERIALIZED (
  SELECT counted.*, (SELECT id FROM comments WHERE id = counted.id FOR NO KEY UPDATE SKIP LOCKED) IS NOT NULL AS locked
  FROM counted, LATERAL (SELECT counter, likes FROM comments WHERE id = counted.id OFFSET 0) AS stored
  WHERE stored.counter = counted.counter AND stored.likes <> counted.likes
), updated AS (
  UPDATE comments SET likes = ((SELECT jsonb_object_agg(id, likes) FROM differing) -> id::text)::bigint
  WHERE id = ANY (ARRAY(SELECT id FROM differing WHERE locked))
)
SELECT type, target FROM differing WHERE NOT locked
