-- Makes the top lists agree with the counts, states and tags of some targets. The queue of rankings must
-- be locked. $1 types, $2 targets: distinct.
WITH counted AS MATERIALIZED (
  SELECT changed.target, top.counter,
    (SELECT value FROM count_rows WHERE target = changed.target AND counter = top.counter) AS value,
    (SELECT CASE WHEN access % 4 < 2 THEN array_prepend('', tags) ELSE '{}' END
     FROM target_rows WHERE target = changed.target AND type = changed.type) AS tags
  FROM unnest($1::integer[], $2::text[]) AS changed (type, target),
    LATERAL (SELECT counter FROM derivations WHERE kind = 'top' AND type = changed.type OFFSET 0) AS top
), wanted AS (
  SELECT target, counter, value, CASE WHEN value > 0 THEN coalesce(tags, '{""}') ELSE '{}' END AS tags FROM counted
), removed AS (
  DELETE FROM top_rows WHERE ctid = ANY (ARRAY(
    SELECT place FROM wanted, LATERAL (
      SELECT ctid AS place FROM top_rows
      WHERE target = wanted.target AND counter = wanted.counter AND tag <> ALL (wanted.tags) OFFSET 0
    ) AS unwanted))
)
INSERT INTO top_rows AS stored (target, counter, tag, value)
SELECT target, counter, tag, value FROM wanted, unnest(tags) AS tag
ON CONFLICT (target, counter, tag) DO UPDATE SET value = excluded.value WHERE stored.value <> excluded.value
