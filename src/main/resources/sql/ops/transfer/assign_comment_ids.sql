-- Fills comment_ids, and opens the cursor `comments` on those that are not stored yet, each thread's
-- first comment before its replies. A comment is stored already if an import brought it with this
-- id, or if the file was exported from here, and so names a comment's own id and time.
CREATE TEMPORARY TABLE with_wanted_id AS
SELECT id, nullif(parent, 0) AS thread, at, target, counter FROM tallygate.comments
WHERE id IN (SELECT wanted_id FROM distinct_comments);

CREATE TEMPORARY TABLE imported_before AS
SELECT line, stored.id, nullif(stored.parent, 0) AS thread
FROM distinct_comments AS comment JOIN tallygate.comments AS stored
  ON (stored.imported_id, stored.target, stored.counter) = (comment.comment_id, comment.target, comment.counter);

ANALYZE with_wanted_id, imported_before;

INSERT INTO comment_ids
SELECT line, id, coalesce(thread, id), is_new
FROM (
  SELECT line, NOT is_own AND earlier.id IS NULL AS is_new,
    CASE WHEN is_own THEN holder.thread ELSE earlier.thread END AS thread,
    coalesce(
      CASE WHEN is_own THEN holder.id END,
      earlier.id,
      CASE WHEN row_number() OVER (PARTITION BY wanted_id ORDER BY line) = 1 AND holder.id IS NULL THEN wanted_id END,
      nextval((SELECT pg_get_serial_sequence('tallygate.comments', 'id')::regclass))) AS id
  FROM distinct_comments AS comment JOIN threads USING (line)
  LEFT JOIN imported_before AS earlier USING (line)
  LEFT JOIN with_wanted_id AS holder ON holder.id = wanted_id,
  LATERAL (
    SELECT ((holder.at, holder.target, holder.counter)
      = (timestamptz 'epoch' + comment.at * interval '1 microsecond', comment.target, comment.counter)) IS TRUE AS is_own
  ) AS compared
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
