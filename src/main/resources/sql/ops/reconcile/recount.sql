-- Checks a page of counts against their reactions, comments or holds, and corrects those that
-- differ. A count of reactions also includes its imported starting value. A deleted target's counts
-- are left alone, because its rows go before they do.
-- $1, $2 the last target and counter of the previous page; $3 the page size; $4 the number of
-- counted rows after which a page ends early.
-- Rows: each count of the page, in order, with its type and whether it was corrected.
--
-- The rows are counted without blocking writers. That is safe because a write changes the rows and
-- the count equally, so the difference in this snapshot is still right when it is added.
WITH RECURSIVE reacted (target, counter) AS (
  SELECT $1::text COLLATE "C", $2::integer
  UNION ALL
  SELECT following.*
  FROM reacted, LATERAL (
    SELECT target, choice FROM reaction_rows
    WHERE (target, choice) > (reacted.target, reacted.counter) AND choice >= 0
    ORDER BY target, choice LIMIT 1
  ) AS following
), commented (target, counter) AS (
  SELECT $1::text COLLATE "C", $2::integer
  UNION ALL
  SELECT following.*
  FROM commented, LATERAL (
    SELECT target, counter FROM comments
    WHERE (target, counter) > (commented.target, commented.counter) AND listed
    ORDER BY target, counter LIMIT 1
  ) AS following
), candidates AS (
  (SELECT * FROM reacted OFFSET 1 LIMIT $3::integer)
  UNION
  (SELECT * FROM commented OFFSET 1 LIMIT $3::integer)
  UNION
  (SELECT target, counter FROM imported_counts
   WHERE (target, counter) > ($1::text, $2::integer) ORDER BY target, counter LIMIT $3::integer)
  UNION
  (SELECT target, counter FROM count_rows
   WHERE (target, counter) > ($1::text, $2::integer) ORDER BY target, counter LIMIT $3::integer)
  ORDER BY target, counter LIMIT $3::integer
), counted AS MATERIALIZED (
  SELECT candidates.*, type_id, CASE WHEN NOT EXISTS (
      SELECT FROM target_rows WHERE target = candidates.target AND type = type_id AND access % 4 = 3) THEN kind END AS kind,
    coalesce((
    SELECT value FROM count_rows WHERE target = candidates.target AND counter = candidates.counter), 0) AS value
  FROM candidates
  LEFT JOIN counters ON counters.id = candidates.counter
), page AS MATERIALIZED (
  SELECT *, sum(abs(value)) FILTER (WHERE kind IN ('reaction', 'comments'))
    OVER (ORDER BY target, counter ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS rows_before
  FROM counted
), checked AS MATERIALIZED (
  SELECT target, counter, type_id, kind, CASE kind
    WHEN 'reaction' THEN (
      SELECT count(*) FROM reaction_rows WHERE target = page.target AND choice = page.counter AND choice >= 0)
      + coalesce((SELECT start FROM imported_counts WHERE target = page.target AND counter = page.counter), 0)
    WHEN 'comments' THEN (
      SELECT count(text) FROM comments WHERE target = page.target AND counter = page.counter AND listed)
    ELSE value END - value AS missing
  FROM page
  WHERE coalesce(rows_before, 0) < $4::integer
), wrong_held AS MATERIALIZED (
  SELECT * FROM (
    SELECT target, counter, (
        SELECT coalesce(sum(amount), 0) FROM reservations
        WHERE target = checked.target AND counter = checked.counter AND state = 'held'
      ) - (SELECT held FROM count_rows WHERE target = checked.target AND counter = checked.counter) AS missing
    FROM checked WHERE kind = 'exact'
  ) AS compared
  WHERE missing <> 0
), corrected_held AS (
  UPDATE count_rows AS stored
  SET held = least(value, held + (
      SELECT missing FROM wrong_held WHERE (target, counter) = (stored.target, stored.counter))),
    revision = revision + 1
  WHERE target = ANY (ARRAY(SELECT target FROM wrong_held))
    AND (target, counter) IN (SELECT target, counter FROM wrong_held)
), corrected AS (
  INSERT INTO count_rows AS stored (target, counter, type, value, revision)
  SELECT target, counter, type_id, missing, CASE kind WHEN 'comments' THEN 1 END
  FROM checked WHERE missing <> 0 ORDER BY target, counter
  ON CONFLICT (target, counter) DO UPDATE
  SET value = stored.value + excluded.value, revision = coalesce(stored.revision + 1, excluded.revision)
)
SELECT target, counter, type_id, missing <> 0 OR (target, counter) IN (SELECT target, counter FROM wrong_held)
FROM checked ORDER BY target, counter
