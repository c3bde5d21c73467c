-- The form of recount.sql for Citus. The counts decide where the page ends. One query then reads all the
-- rows up to there, so that a count and its rows come from one snapshot of their worker.
WITH counts AS MATERIALIZED (
  SELECT target, counter, value FROM count_rows
  WHERE (target, counter) > ($1::text, $2::integer) ORDER BY target, counter LIMIT $3::integer
), last AS MATERIALIZED (
  SELECT target, counter FROM (
    SELECT target, counter, sum(abs(value)) FILTER (WHERE kind IN ('reaction', 'comments'))
      OVER (ORDER BY target, counter ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS rows_before
    FROM counts LEFT JOIN counters ON id = counter
    UNION ALL
    SELECT repeat(chr(1114111), 51), 0, 0 WHERE NOT EXISTS (SELECT FROM counts) -- sorts after every id
  ) AS page
  WHERE coalesce(rows_before, 0) < $4::integer
  ORDER BY target DESC, counter DESC LIMIT 1
), sums AS MATERIALIZED (
  SELECT target, counter, sum(rows) - sum(value) AS missing, sum(holds) - sum(held) AS missing_held,
    EXISTS (
      SELECT FROM target_rows JOIN counters ON type_id = target_rows.type
      WHERE target = stored.target AND counters.id = stored.counter AND access % 4 = 3
    ) AS is_deleted
  FROM (
    SELECT target, counter, 0::bigint AS rows, value, 0::bigint AS holds, held FROM count_rows
    WHERE (target, counter) > ($1, $2) AND (target, counter) <= ((SELECT target FROM last), (SELECT counter FROM last))
    UNION ALL
    SELECT target, choice, 1, 0, 0, NULL FROM reaction_rows
    WHERE (target, choice) > ($1, $2) AND (target, choice) <= ((SELECT target FROM last), (SELECT counter FROM last))
      AND choice > 0
    UNION ALL
    SELECT target, counter, start, 0, 0, NULL FROM imported_counts
    WHERE (target, counter) > ($1, $2) AND (target, counter) <= ((SELECT target FROM last), (SELECT counter FROM last))
    UNION ALL
    SELECT target, counter, (text IS NOT NULL)::integer, 0, 0, NULL FROM comments
    WHERE (target, counter) > ($1, $2) AND (target, counter) <= ((SELECT target FROM last), (SELECT counter FROM last))
      AND listed
    UNION ALL
    SELECT target, counter, 0, 0, amount, NULL FROM reservations
    WHERE (target, counter) > ($1, $2) AND (target, counter) <= ((SELECT target FROM last), (SELECT counter FROM last))
      AND state = 'held'
  ) AS stored
  GROUP BY target, counter
), checked AS MATERIALIZED (
  SELECT target, counter, type_id, kind,
    CASE WHEN kind IN ('reaction', 'comments') AND NOT is_deleted THEN missing ELSE 0 END::bigint AS missing,
    CASE WHEN kind = 'exact' AND NOT is_deleted THEN coalesce(missing_held, 0) ELSE 0 END::bigint AS missing_held
  FROM sums LEFT JOIN counters ON id = counter
), corrected_held AS (
  UPDATE count_rows AS stored SET held = least(value, held + missing_held), revision = revision + 1
  FROM checked WHERE (stored.target, stored.counter) = (checked.target, checked.counter) AND missing_held <> 0
), corrected AS (
  INSERT INTO count_rows AS stored (target, counter, type, value, revision)
  SELECT target, counter, type_id, missing, CASE kind WHEN 'comments' THEN 1 END FROM checked WHERE missing <> 0
  ON CONFLICT (target, counter) DO UPDATE
  SET value = stored.value + excluded.value, revision = coalesce(stored.revision + 1, excluded.revision)
)
SELECT target, counter, type_id, missing <> 0 OR missing_held <> 0 FROM checked ORDER BY target COLLATE "C", counter
