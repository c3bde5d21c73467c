-- Locks blocks of the serial numbers of increments, and creates those that are absent.
-- $1 origins, $2 blocks: distinct, in lock order.
-- Rows: every block, with a bit set for each increment that is already stored.
INSERT INTO addition_serials AS stored (origin, block)
SELECT * FROM unnest($1::bigint[], $2::bigint[])
ON CONFLICT (origin, block) DO UPDATE SET at = stored.at
RETURNING origin, block, seen
