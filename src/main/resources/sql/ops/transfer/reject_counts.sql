-- Removes every count that the file gives different values, and opens the cursor
-- `contradictory_counts` on their rows. Each has the number of a line that disagrees with it.
CREATE TEMPORARY TABLE disputed_counts AS
SELECT target, counter, min(value) AS lowest,
  (min(ARRAY[value, line]))[2] AS line_of_lowest, (max(ARRAY[value, -line]))[2] * -1 AS line_of_highest
FROM read_counts GROUP BY 1, 2 HAVING min(value) <> max(value);

DECLARE contradictory_counts NO SCROLL CURSOR FOR
SELECT line, counter, target, value, other
FROM read_counts JOIN disputed_counts USING (target, counter),
LATERAL (SELECT CASE value WHEN lowest THEN line_of_highest ELSE line_of_lowest END AS other) AS found
ORDER BY other > line, line;

DELETE FROM read_counts WHERE (target, counter) IN (SELECT target, counter FROM disputed_counts);
