-- The form of count_members.sql for Citus. A target with any member has a count, so the search starts from
-- those.
WITH counted AS MATERIALIZED (
  SELECT known.target, reactions.rows + keys.rows AS members
  FROM (
    SELECT target, (SELECT max(($2::integer[])[position]) FROM unnest(array_positions($1::text[], target)) AS position) AS most
    FROM count_rows WHERE target = ANY ($1::text[]) GROUP BY target
  ) AS known, LATERAL (
    SELECT count(*) AS rows FROM (
      SELECT target FROM reaction_rows WHERE target = known.target AND choice >= 0 AND target = ANY ($1::text[] COLLATE "POSIX") LIMIT most
    ) AS found
  ) AS reactions, LATERAL (
    SELECT count(*) AS rows FROM (
      SELECT target FROM addition_keys WHERE target = known.target AND target = ANY ($1::text[] COLLATE "POSIX") LIMIT most
    ) AS found
  ) AS keys
), wanted AS MATERIALIZED (
  SELECT * FROM unnest($1::text[], $2::integer[]) WITH ORDINALITY AS wanted (target, most, position)
)
SELECT least(coalesce(members, 0), most)::integer FROM wanted LEFT JOIN counted USING (target) ORDER BY position
