-- The form of add_to_counts.sql for Citus. Workers lock their rows at the same time, in no common order, so
-- the coordinator first orders the transactions. Small ones lock each count there, and so do all for a split
-- target. Large ones have taken lock_all_counts.sql, unless they are drains, which share no other targets.
-- That leaves a drain and a small direct write, whose rare deadlock Citus detects.
WITH shared AS MATERIALIZED (
  SELECT pg_advisory_xact_lock_shared(hashtext('tallygate counts')) IS NOT NULL AS held
)
INSERT INTO count_rows AS stored (target, counter, type, value)
SELECT target, counter, type, value FROM (
  SELECT *, CASE WHEN cardinality($1::text[]) <= 256 OR target = ANY (ARRAY(SELECT target FROM layouts))
    THEN pg_advisory_xact_lock(hashtext(target), counter) END
  FROM unnest($1::text[], $2::integer[], $3::integer[], $4::bigint[]) AS added (target, counter, type, value)
  WHERE (SELECT held FROM shared)
) AS locked
ON CONFLICT (target, counter) DO UPDATE
SET value = stored.value + excluded.value
RETURNING target, counter, value
