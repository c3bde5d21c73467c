-- Fills comment_ids, and opens the cursor `comments` on those that are not stored yet, each thread's
-- first comment before its replies. A comment is stored already if an import brought it with this
-- id, or if the file was exported from here, and so names a comment's own id and time.
INSERT INTO comment_ids
SELECT line, id, coalesce(thread, id), is_new
FROM (
  SELECT line, stored.id IS NULL AS is_new, stored.thread,
    coalesce(
      stored.id,
      CASE WHEN row_number() OVER (PARTITION BY wanted_id ORDER BY line) = 1
        AND NOT EXISTS (SELECT FROM tallygate.comments WHERE id = wanted_id) THEN wanted_id END,
      nextval((SELECT pg_get_serial_sequence('tallygate.comments', 'id')::regclass))) AS id
  FROM distinct_comments AS comment JOIN threads USING (line)
  LEFT JOIN LATERAL (
    SELECT id, nullif(parent, 0) AS thread FROM tallygate.comments
    WHERE (id = comment.wanted_id AND at = timestamptz 'epoch' + comment.at * interval '1 microsecond'
        AND target || '' = comment.target AND counter = comment.counter)
    UNION ALL
    SELECT id, nullif(parent, 0) FROM tallygate.comments
    WHERE (imported_id, target, counter) = (comment.comment_id, comment.target, comment.counter)
    LIMIT 1
  ) AS stored ON true
  ORDER BY line
  OFFSET 0
) AS numbered;

ANALYZE comment_ids;

DECLARE comments NO SCROLL CURSOR WITH HOLD FOR
SELECT *
FROM (
  SELECT own.line, counter, target, comment_id, parent_id, user_id, at, text, own.id,
    coalesce(stored_thread, CASE first_line WHEN own.line THEN 0 ELSE first.thread END) AS parent
  FROM comment_ids AS own
  JOIN read_comments USING (line)
  JOIN threads USING (line)
  JOIN comment_ids AS first ON first.line = first_line
  WHERE own.is_new
) AS threaded
ORDER BY target, counter, parent, at;
