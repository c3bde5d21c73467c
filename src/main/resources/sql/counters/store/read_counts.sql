-- Reads targets' counts, and how they are split, in one snapshot. $1 types, $2 targets.
-- There are two kinds of row, each after the target's position from 1:
--   a count as callers see it: counter, value, revision, two nulls, and how many rows of reactions
--     it stands for. The target's access comes as one more count, with the id 1.
--   for a split target, a share: counter (or null), value, shard, the layout's shards, its state
--     (OVERDUE once it has been changing for a second), and 0
SELECT position::integer, counter, value - coalesce(held, 0), coalesce(revision, 0), NULL::bigint[], NULL::text,
  CASE WHEN counter IN (SELECT id FROM counters WHERE kind = 'reaction')
    THEN value - coalesce((SELECT start FROM imported_counts WHERE target = found.target AND counter = found.counter), 0)
    ELSE 0 END
FROM unnest($1::integer[], $2::text[]) WITH ORDINALITY AS wanted (type, target, position),
LATERAL (SELECT * FROM count_rows WHERE target = wanted.target AND type = wanted.type OFFSET 0) AS found
UNION ALL
SELECT position::integer, 1, access, revision, NULL, NULL, 0
FROM unnest($1::integer[], $2::text[]) WITH ORDINALITY AS wanted (type, target, position),
  LATERAL (SELECT * FROM target_rows WHERE target = wanted.target AND type = wanted.type OFFSET 0) AS found
WHERE EXISTS (SELECT FROM target_rows)
UNION ALL
SELECT position::integer, counter, value, shard, shards,
  CASE WHEN next IS NULL THEN 'STEADY' WHEN since > now() - interval '1 second' THEN 'CHANGING' ELSE 'OVERDUE' END, 0
FROM unnest($1::integer[], $2::text[]) WITH ORDINALITY AS wanted (type, target, position)
CROSS JOIN LATERAL (SELECT * FROM layouts WHERE target = wanted.target AND type = wanted.type OFFSET 0) AS layout
LEFT JOIN LATERAL (SELECT * FROM shard_counts WHERE shard = ANY (layout.shards) OFFSET 0) AS share ON true
WHERE EXISTS (SELECT FROM layouts)
