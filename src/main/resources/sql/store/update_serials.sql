-- Overwrites the bits of blocks that this transaction has claimed.
-- $1 origins, $2 blocks, $3 bits, $4 the time of each block's latest addition.
UPDATE addition_serials AS stored
SET seen = fresh.seen, at = greatest(stored.at, fresh.at)
FROM unnest($1::bigint[], $2::bigint[], $3::bytea[], $4::bigint[]) AS fresh (origin, block, seen, at)
WHERE (stored.origin, stored.block) = (fresh.origin, fresh.block)
