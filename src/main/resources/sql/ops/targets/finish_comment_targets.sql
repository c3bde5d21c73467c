-- Records that the own targets of the comments $1 were updated for the authors $2, who are empty for
-- deleted comments. One that has changed meanwhile is marked to be done again. Each is locked without
-- waiting, because comments' writers lock several in any order. One that is skipped is done again too.
UPDATE comments
SET target_live = CASE WHEN coalesce(user_id, '') = ($2::text[])[array_position($1::bigint[], id)] THEN user_id IS NOT NULL END
WHERE id = ANY (ARRAY(SELECT id FROM comments WHERE id = ANY ($1::bigint[]) FOR NO KEY UPDATE SKIP LOCKED))
