-- The form of lock_closed.sql for Citus. Only an update can lock rows on several shards.
WITH given AS MATERIALIZED (
  SELECT * FROM unnest($1::integer[], $2::text[]) AS given (type, target)
), counted AS MATERIALIZED (
  SELECT DISTINCT type, target FROM count_rows WHERE target = ANY ($2::text[])
), wanted AS MATERIALIZED (
  SELECT * FROM given JOIN counted USING (type, target)
)
UPDATE target_rows AS stored SET revision = revision FROM wanted
WHERE (stored.type, stored.target) = (wanted.type, wanted.target) AND state = 'deleted' AND cleanup = 'none'
  AND stored.target = ANY ($2::text[] COLLATE "POSIX")
RETURNING stored.type, stored.target
