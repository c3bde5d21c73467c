-- Gives each split target as many new shards, evenly spaced over $1 partitions and so over the nodes.
-- The epochs must be locked, and no shard may be cached. A layout that is changing is left alone,
-- which is safe because a shard's partition is taken modulo their number.
UPDATE layouts
SET shards = ARRAY(
  SELECT nextval('shard_numbers') * 1024 + (shards[1] / 1024 + part * $1::integer / cardinality(shards)) % $1::integer
  FROM generate_series(0, cardinality(shards) - 1) AS part)
WHERE next IS NULL AND cardinality(shards) > 1
