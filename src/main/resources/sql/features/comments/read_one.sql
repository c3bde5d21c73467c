-- $1 target, $2 counter, $3 a comment. Rows: that comment, if it is listed.
SELECT id, user_id, text, parent, at, replies, edited_at
FROM (SELECT * FROM comments WHERE id = $3 AND target = $1 OFFSET 0) AS named
WHERE counter = $2 AND listed
