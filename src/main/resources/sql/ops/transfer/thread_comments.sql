-- Finds each comment's thread. That starts either at a line of the file, or at a stored comment.
-- Opens the cursor `orphans` on the comments that have none, because a parent is missing or the
-- parents form a circle. Many tables write 0 for no parent.
CREATE TEMPORARY TABLE threads AS
WITH RECURSIVE found AS (
  SELECT line, counter, target, comment_id, line AS first_line, thread AS stored_thread
  FROM distinct_comments AS comment LEFT JOIN stored_parents USING (line)
  WHERE (parent_id IS NULL OR parent_id = '0' OR thread IS NOT NULL) AND NOT EXISTS (
    SELECT FROM distinct_comments
    WHERE (counter, target, comment_id) = (comment.counter, comment.target, comment.parent_id))
  UNION ALL
  SELECT reply.*, first_line, stored_thread
  FROM found, LATERAL (
    SELECT line, counter, target, comment_id FROM distinct_comments
    WHERE (counter, target, parent_id) = (found.counter, found.target, found.comment_id) OFFSET 0
  ) AS reply
)
SELECT line, first_line, stored_thread FROM found;

ANALYZE threads;

DECLARE orphans NO SCROLL CURSOR FOR
SELECT line, counter, target, comment_id, parent_id, user_id, at, text FROM read_comments
WHERE line IN (SELECT line FROM distinct_comments EXCEPT SELECT line FROM threads)
ORDER BY line;
