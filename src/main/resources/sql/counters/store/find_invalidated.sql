-- $1 a partition, $2 targets' ids. Rows: those for which its cache has a repair still to make.
SELECT DISTINCT target FROM repair_markers WHERE partition = $1 AND target = ANY ($2::text[])
