-- Adds comments, and raises their threads' reply counts. Their targets' counts must be locked. A
-- comment from before its author's erasure is stored as deleted.
-- $1 ids, $2 threads or 0, $3 targets, $4 counters, $5 the ids in the file, $6 users, $7 times in
-- microseconds, $8 texts.
-- Rows: an id and its outcome, for each comment that is not there already.
WITH given AS MATERIALIZED (
  SELECT *,
    at <= (SELECT at FROM erasures WHERE user_print = fingerprint(given.user_id)) AS erased,
    parent = 0 OR EXISTS (SELECT FROM comments WHERE id = given.parent OFFSET 0) AS has_thread
  FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::integer[], $5::text[], $6::text[], $7::bigint[], $8::text[])
    AS given (id, parent, target, counter, imported_id, user_id, at, text)
), added AS (
  INSERT INTO comments (id, parent, target, counter, imported_id, at, user_id, text) OVERRIDING SYSTEM VALUE
  SELECT id, parent, target, counter, imported_id, timestamptz 'epoch' + at * interval '1 microsecond',
    CASE WHEN erased THEN NULL ELSE user_id END, CASE WHEN erased THEN NULL ELSE text END
  FROM given WHERE has_thread
  ON CONFLICT (imported_id, target, counter) WHERE imported_id IS NOT NULL DO NOTHING
  RETURNING id, parent, text IS NOT NULL AS counts
), counted AS (
  UPDATE comments SET replies = replies + (SELECT count(*) FROM added WHERE parent = comments.id AND counts)
  WHERE id = ANY (ARRAY(SELECT parent FROM added WHERE counts))
)
SELECT id, CASE WHEN counts THEN 'STORED' ELSE 'STORED_AS_DELETED' END FROM added
UNION ALL
SELECT id, 'REFUSED' FROM given WHERE NOT has_thread
