-- The form of move_comments.sql for Citus. A row cannot change its target there, so it is deleted and
-- inserted again. A search of all shards could miss it meanwhile, so those take the same lock.
WITH locked AS MATERIALIZED (
  SELECT pg_advisory_xact_lock(hashtext('tallygate comment moves')) IS NOT NULL AS held
), page AS MATERIALIZED (
  SELECT found.id FROM counters, LATERAL (
    (SELECT id FROM comments
     WHERE target = $2 AND counter = counters.id AND listed
       AND parent BETWEEN CASE WHEN $5::boolean THEN 0 ELSE 1 END AND CASE WHEN $5::boolean THEN 0 ELSE 9223372036854775807 END
     LIMIT $4::integer)
    UNION ALL
    (SELECT id FROM comments
     WHERE target = $2 AND counter = counters.id AND NOT listed AND (parent = 0) = $5::boolean LIMIT $4::integer)
  ) AS found
  WHERE type_id = $1 AND (SELECT held FROM locked) LIMIT $4::integer
), taken AS (
  DELETE FROM comments WHERE target = $2 AND id = ANY (ARRAY(SELECT id FROM page)) RETURNING *
), clashing AS MATERIALIZED (
  SELECT counter, imported_id, true AS clashes FROM comments
  WHERE target = $3 AND imported_id = ANY (ARRAY(SELECT imported_id FROM taken))
), moved AS (
  INSERT INTO comments (id, parent, at, counter, target, user_id, text, imported_id, edited_at,
    likes, in_history, target_live) OVERRIDING SYSTEM VALUE
  SELECT id, parent, at, counter, $3::text, user_id, text, CASE WHEN clashes THEN NULL ELSE imported_id END,
    edited_at, likes, in_history, target_live
  FROM taken LEFT JOIN clashing USING (counter, imported_id)
  RETURNING counter, parent, text IS NOT NULL AS counts
), threads AS (
  UPDATE comments SET replies = replies + more
  FROM (SELECT parent AS thread, count(*) AS more FROM moved WHERE counts GROUP BY parent) AS arrived
  WHERE target = $3 AND id = thread
), counted AS (
  UPDATE count_rows AS stored SET value = value + more, held = 0, revision = coalesce(revision, 0) + 1
  FROM (SELECT counter, count(*) AS more FROM moved WHERE counts GROUP BY counter) AS arrived
  WHERE target = $3 AND stored.counter = arrived.counter
)
SELECT count(*), count(*) FILTER (WHERE counts) FROM moved
