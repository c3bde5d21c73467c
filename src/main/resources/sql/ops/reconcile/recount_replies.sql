-- Checks a page of threads' reply counts against their rows, and corrects those that differ.
-- $1 the last id of the page before, $2 the size of a page.
-- One row: the page's last id (null if it is empty), the threads checked, the threads corrected.
--
-- A write changes the rows and the count equally, so the difference in this snapshot stays right.
WITH page AS MATERIALIZED (
  SELECT id, parent, CASE parent WHEN 0 THEN (
      SELECT count(*) FROM comments
      WHERE (target, counter, parent) = (top.target, top.counter, top.id) AND listed
    ) - replies ELSE 0 END AS missing
  FROM comments AS top WHERE id > $1 ORDER BY id LIMIT $2::integer
), corrected AS (
  UPDATE comments SET replies = replies + (SELECT missing FROM page WHERE page.id = comments.id)
  WHERE id = ANY (ARRAY(SELECT id FROM page WHERE missing <> 0))
)
SELECT max(id), count(*) FILTER (WHERE parent = 0), count(*) FILTER (WHERE missing <> 0) FROM page
