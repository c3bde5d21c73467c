-- The form of refresh_comment_likes.sql for Citus. It waits for locked comments. While a merge is moving
-- comments between shards, it could miss one, so it then skips all.
WITH locked AS MATERIALIZED (
  SELECT pg_try_advisory_xact_lock(hashtext('tallygate comment moves')) AS held
), changed AS MATERIALIZED (
  SELECT changed.*, counter AS comments, received[1] AS counter,
    CASE WHEN target::numeric <= 9223372036854775807 THEN target::bigint END AS id
  FROM unnest($1::integer[], $2::text[]) AS changed (type, target) JOIN derivations USING (type)
  WHERE kind = 'likes' AND target ~ '^[1-9][0-9]{0,18}$'
), counts AS MATERIALIZED (
  SELECT target, counter, value FROM count_rows WHERE target = ANY ($2::text[])
), metadata AS MATERIALIZED (
  SELECT target, type, access, tags FROM target_rows WHERE target = ANY ($2::text[])
), counted AS MATERIALIZED (
  SELECT id, comments, CASE WHEN access % 4 = 3 THEN 0 ELSE greatest(0, value) END AS likes
  FROM changed LEFT JOIN counts USING (target, counter) LEFT JOIN metadata USING (target, type)
  WHERE (SELECT held FROM locked)
), updated AS (
  UPDATE comments AS stored SET likes = counted.likes FROM counted
  WHERE stored.id = counted.id AND stored.counter = counted.comments AND stored.likes <> counted.likes
)
SELECT type, target FROM changed WHERE NOT (SELECT held FROM locked)
