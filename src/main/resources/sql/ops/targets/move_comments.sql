-- Moves up to $4 comments from target $2 of type $1 to target $3, whose counts must be locked. It moves
-- the first comments of threads if $5, and otherwise replies, which must come second. A thread arrives
-- with no replies, and gains each as it follows, so its count is right at every moment. An
-- idempotency key applies to one target, so it does not go along.
-- One row: how many comments it moved, and how many of those are not deleted.
WITH page AS MATERIALIZED (
  SELECT found.id FROM counters, LATERAL (
    (SELECT id FROM comments
     WHERE target = $2 AND counter = counters.id AND listed
       AND parent BETWEEN CASE WHEN $5::boolean THEN 0 ELSE 1 END AND CASE WHEN $5::boolean THEN 0 ELSE 9223372036854775807 END
     LIMIT $4::integer)
    UNION ALL
    (SELECT id FROM comments
     WHERE target = $2 AND counter = counters.id AND NOT listed AND (parent = 0) = $5::boolean LIMIT $4::integer)
  ) AS found
  WHERE type_id = $1 LIMIT $4::integer
), moved AS (
  UPDATE comments AS own
  SET target = $3, replies = 0, key_hash = NULL, content_hash = NULL, imported_id = CASE WHEN NOT EXISTS (
    SELECT FROM comments WHERE (imported_id, target, counter) = (own.imported_id, $3, own.counter)
  ) THEN imported_id END
  WHERE id = ANY (ARRAY(SELECT id FROM page))
  RETURNING counter, parent, text IS NOT NULL AS counts
), threads AS (
  UPDATE comments SET replies = replies + (SELECT count(*) FROM moved WHERE parent = comments.id AND counts)
  WHERE id = ANY (ARRAY(SELECT parent FROM moved WHERE counts AND parent <> 0))
), counted AS (
  UPDATE count_rows AS stored
  SET value = value + (SELECT count(*) FROM moved WHERE counter = stored.counter AND counts),
    held = 0, revision = coalesce(revision, 0) + 1
  WHERE target = $3 AND counter = ANY (ARRAY(SELECT counter FROM moved WHERE counts))
)
SELECT count(*), count(*) FILTER (WHERE counts) FROM moved
