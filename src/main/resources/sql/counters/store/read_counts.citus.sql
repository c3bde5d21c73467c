-- The form of read_counts.sql for Citus. One query reads all of a target's rows, so that they come from one
-- snapshot of its worker.
WITH wanted AS MATERIALIZED (
  SELECT position::integer, type, target, shards,
    CASE WHEN next IS NULL THEN 'STEADY' WHEN since > now() - interval '1 second' THEN 'CHANGING' ELSE 'OVERDUE' END AS state
  FROM unnest($1::integer[], $2::text[]) WITH ORDINALITY AS wanted (type, target, position)
  LEFT JOIN layouts USING (type, target)
), found AS MATERIALIZED (
  SELECT * FROM (
    SELECT count_rows.target, type, count_rows.counter, value - coalesce(held, 0) AS value, coalesce(revision, 0) AS revision,
      NULL::bigint AS shard, value - coalesce(start, 0) AS rows
    FROM count_rows LEFT JOIN (SELECT * FROM imported_counts WHERE target = ANY ($2::text[] COLLATE "POSIX")) AS imported USING (target, counter)
    WHERE count_rows.target = ANY ($2::text[])
    UNION ALL
    SELECT target, type, 1, access, revision, NULL, 0 FROM target_rows WHERE target = ANY ($2::text[])
    UNION ALL
    SELECT target, NULL, counter, value, NULL, shard, 0 FROM shard_counts WHERE target = ANY ($2::text[])
  ) AS stored
)
SELECT position, counter, value, revision, NULL::bigint[], NULL::text,
  CASE WHEN counter IN (SELECT id FROM counters WHERE kind = 'reaction') THEN rows ELSE 0 END
FROM wanted JOIN found USING (type, target)
UNION ALL
SELECT position, counter, value, shard, shards, state, 0
FROM wanted LEFT JOIN found ON found.target = wanted.target AND shard = ANY (shards)
WHERE shards IS NOT NULL
