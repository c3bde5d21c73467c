-- Rows: the first line of the counts file that gives a count a different value from an earlier
-- line, and that earlier line; none if there is no such line.
SELECT line, first_line
FROM (
  SELECT line, value, first_value(line) OVER same AS first_line, first_value(value) OVER same AS first_value
  FROM read_counts
  WINDOW same AS (PARTITION BY target, counter ORDER BY line)
) AS compared
WHERE value <> first_value
ORDER BY line
LIMIT 1
