-- $1 a type, $2 a target. Rows: its metadata, if it has any.
SELECT state, owner, tags, cleanup, cleanup_id, deleted_at FROM target_rows WHERE type = $1 AND target = $2
