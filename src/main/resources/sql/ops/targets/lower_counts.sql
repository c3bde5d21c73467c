-- Lowers the counts of target $1 by one for each time that their counter is in $2.
UPDATE count_rows SET value = value - cardinality(array_positions($2::integer[], counter))
WHERE target = $1 AND counter = ANY ($2::integer[])
