-- The form of finish_comment_targets.sql for Citus. It waits for locked comments, because Citus cannot skip
-- them.
UPDATE comments
SET target_live = CASE WHEN coalesce(user_id, '') = ($2::text[])[array_position($1::bigint[], id)] THEN user_id IS NOT NULL END
WHERE id = ANY ($1::bigint[])
