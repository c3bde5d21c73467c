-- The form of refresh_top_rows.sql for Citus.
WITH changed AS MATERIALIZED (
  SELECT changed.*, counter FROM unnest($1::integer[], $2::text[]) AS changed (type, target) JOIN derivations USING (type)
  WHERE kind = 'top'
), counts AS MATERIALIZED (
  SELECT target, counter, value FROM count_rows WHERE target = ANY ($2::text[])
), metadata AS MATERIALIZED (
  SELECT target, type, access, tags FROM target_rows WHERE target = ANY ($2::text[])
), wanted AS MATERIALIZED (
  SELECT target, counter, value,
    CASE WHEN value > 0 AND coalesce(access, 0) % 4 < 2 THEN array_prepend('', tags) ELSE '{}' END AS tags
  FROM changed LEFT JOIN counts USING (target, counter) LEFT JOIN metadata USING (target, type)
), removed AS (
  DELETE FROM top_rows AS stored USING wanted
  WHERE (stored.target, stored.counter) = (wanted.target, wanted.counter) AND tag <> ALL (tags) AND stored.target = ANY ($2::text[] COLLATE "POSIX")
)
INSERT INTO top_rows AS stored (target, counter, tag, value)
SELECT target, counter, unnest(tags), value FROM wanted
ON CONFLICT (target, counter, tag) DO UPDATE SET value = excluded.value WHERE stored.value <> excluded.value
