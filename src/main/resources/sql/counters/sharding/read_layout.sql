-- $1 type, $2 target. Rows: its shards and the next ones, or none if it is unsplit and stays so.
SELECT type, target, shards, next FROM layouts WHERE type = $1 AND target = $2
