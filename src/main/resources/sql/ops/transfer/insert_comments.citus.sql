-- The form of insert_comments.sql for Citus.
WITH given AS MATERIALIZED (
  SELECT *, at <= (SELECT at FROM erasures WHERE user_print = fingerprint(given.user_id)) AS erased
  FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::integer[], $5::text[], $6::text[], $7::bigint[], $8::text[])
    AS given (id, parent, target, counter, imported_id, user_id, at, text)
), threads AS MATERIALIZED (
  SELECT id FROM comments WHERE id = ANY ($2::bigint[])
), checked AS MATERIALIZED (
  SELECT *, parent = 0 OR parent IN (SELECT id FROM threads) AS has_thread FROM given
), added AS (
  INSERT INTO comments (id, parent, target, counter, imported_id, at, user_id, text) OVERRIDING SYSTEM VALUE
  SELECT id, parent, target, counter, imported_id, timestamptz 'epoch' + at * interval '1 microsecond',
    CASE WHEN erased THEN NULL ELSE user_id END, CASE WHEN erased THEN NULL ELSE text END
  FROM checked WHERE has_thread
  ON CONFLICT (imported_id, target, counter) WHERE imported_id IS NOT NULL DO NOTHING
  RETURNING id, parent, text IS NOT NULL AS counts
), counted AS (
  UPDATE comments SET replies = replies + more
  FROM (SELECT parent AS thread, count(*) AS more FROM added WHERE counts GROUP BY parent) AS arrived
  WHERE id = thread
)
SELECT id, CASE WHEN counts THEN 'STORED' ELSE 'STORED_AS_DELETED' END FROM added
UNION ALL
SELECT id, 'REFUSED' FROM checked WHERE NOT has_thread
