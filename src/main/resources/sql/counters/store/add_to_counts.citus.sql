-- The form of add_to_counts.sql for Citus. Workers lock their rows at the same time, so the coordinator
-- first puts in order the transactions that are likely to meet: small ones, and those with a split target.
-- Citus detects the rare deadlock of the others.
INSERT INTO count_rows AS stored (target, counter, type, value)
SELECT target, counter, type, value FROM (
  SELECT *, CASE WHEN cardinality($1::text[]) <= 256 OR target = ANY (ARRAY(SELECT target FROM layouts))
    THEN pg_advisory_xact_lock(hashtext(target), counter) END
  FROM unnest($1::text[], $2::integer[], $3::integer[], $4::bigint[]) AS added (target, counter, type, value)
) AS locked
ON CONFLICT (target, counter) DO UPDATE
SET value = stored.value + excluded.value
RETURNING target, counter, value
