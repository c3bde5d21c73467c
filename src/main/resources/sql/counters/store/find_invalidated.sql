-- Rows: those of the targets $2 that have an invalidation (repair_markers) waiting in partition $1.
SELECT DISTINCT target FROM repair_markers WHERE partition = $1 AND target = ANY ($2::text[])
