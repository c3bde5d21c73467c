-- One row about the waiting invalidations (repair_markers): how many, the first id and the last.
SELECT count(*), coalesce(min(id), 0), coalesce(max(id), 0)
FROM repair_markers
WHERE partition = ANY (ARRAY(SELECT id FROM partitions WHERE live))
