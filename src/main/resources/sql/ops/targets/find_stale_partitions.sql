-- Rows: the live partitions that have yet to apply an invalidation of target $2 of type $1.
SELECT id FROM partitions
WHERE live AND EXISTS (SELECT FROM repair_markers WHERE partition = partitions.id AND type = $1 AND target = $2)
