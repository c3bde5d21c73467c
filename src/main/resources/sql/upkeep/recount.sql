-- Checks a page of reaction counts against their rows, and corrects those that differ.
-- $1, $2 the target and counter that the last page ended at; $3 the size of a page.
-- Rows: each count of the page, in order, with its type and whether it was corrected.
--
-- A write moves rows and count alike, so their difference in this statement's snapshot still holds
-- when the correction is added. Writers are not held up while the rows are counted.
WITH RECURSIVE reacted (target, counter) AS (
  SELECT $1::text COLLATE "C", $2::integer
  UNION ALL
  SELECT following.*
  FROM reacted, LATERAL (
    SELECT target, choice FROM reaction_rows
    WHERE (target, choice) > (reacted.target, reacted.counter) AND choice >= 0
    ORDER BY target, choice LIMIT 1
  ) AS following
), page AS (
  (SELECT * FROM reacted OFFSET 1 LIMIT $3::integer)
  UNION
  (SELECT target, counter FROM count_rows
   WHERE (target, counter) > ($1::text, $2::integer) ORDER BY target, counter LIMIT $3::integer)
  ORDER BY target, counter LIMIT $3::integer
), checked AS MATERIALIZED (
  SELECT page.target, page.counter, counters.type_id, CASE WHEN counters.kind = 'reaction'
    THEN (SELECT count(*) FROM reaction_rows
          WHERE target = page.target AND choice = page.counter AND choice >= 0)
      - coalesce((SELECT value FROM count_rows
                  WHERE target = page.target AND counter = page.counter), 0)
    ELSE 0 END AS missing
  FROM page
  LEFT JOIN counters ON counters.id = page.counter
), corrected AS (
  INSERT INTO count_rows AS stored (target, counter, type, value)
  SELECT target, counter, type_id, missing FROM checked WHERE missing <> 0 ORDER BY target, counter
  ON CONFLICT (target, counter) DO UPDATE
  SET value = stored.value + excluded.value, revision = stored.revision + 1
)
SELECT target, counter, type_id, missing <> 0 FROM checked ORDER BY target, counter
