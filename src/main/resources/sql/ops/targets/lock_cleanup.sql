-- Keeps a target's cleanup as it is until this transaction ends, and makes other steps of it wait.
-- $1 a type, $2 a target, $3 a cleanup, $4 its id. Rows: one, if that is the target's cleanup.
SELECT FROM target_rows WHERE type = $1 AND target = $2 AND cleanup = $3 AND cleanup_id = $4 FOR UPDATE
