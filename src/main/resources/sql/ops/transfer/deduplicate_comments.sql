-- Puts each comment of the file once into distinct_comments. It leaves out any id that a target has
-- for different comments, and opens the cursor `contradictory_comments` on those rows. Each has the
-- number of another line with that id.
CREATE TEMPORARY TABLE comment_lines AS
SELECT counter, target, comment_id, min(line) AS first_line, max(line) AS last_line,
  min(content) = max(content) AS agree
FROM read_comments, LATERAL hashtextextended(ROW(parent_id, user_id, at, text)::text, 0) AS content
GROUP BY 1, 2, 3;

DECLARE contradictory_comments NO SCROLL CURSOR FOR
SELECT line, counter, target, comment_id, parent_id, user_id, at, text,
  CASE line WHEN first_line THEN last_line ELSE first_line END
FROM read_comments JOIN comment_lines USING (counter, target, comment_id)
WHERE NOT agree
ORDER BY line = first_line, line;

-- The texts stay behind, so that the steps which follow move little data. A comment would like to
-- keep its id, if that is a number as the gateway would write it.
CREATE TEMPORARY TABLE distinct_comments AS
SELECT line, counter, target, comment_id, parent_id, at,
  CASE WHEN comment_id ~ '^[1-9][0-9]{0,17}$' THEN comment_id::bigint END AS wanted_id
FROM read_comments WHERE line IN (SELECT first_line FROM comment_lines WHERE agree);

CREATE INDEX ON distinct_comments (counter, target, comment_id);
CREATE INDEX ON distinct_comments (counter, target, parent_id) WHERE parent_id IS NOT NULL;
ANALYZE read_comments, distinct_comments;
