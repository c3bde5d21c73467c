-- Gives up to $3 of user $1's comments to user $2.
UPDATE comments SET user_id = $2, target_live = NULL
WHERE user_id = $1 AND id = ANY (ARRAY(SELECT id FROM comments WHERE user_id = $1 LIMIT $3::integer))
