-- Overwrites the bits of blocks that this transaction has claimed.
-- $1 origins, $2 blocks, $3 bits, $4 the time of each block's latest increment.
INSERT INTO addition_serials AS stored (origin, block, seen, at)
SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::bytea[], $4::bigint[])
ON CONFLICT (origin, block) DO UPDATE
SET seen = excluded.seen, at = greatest(stored.at, excluded.at)
