-- The gateway's setting redis.partitions, if it has one.
ALTER TABLE gateways ADD partitions integer;

-- The change of the number of partitions that is under way, if there is one. Until it has switched,
-- the table partitions lists the old ones, and no epoch can be claimed for them. After that, the row
-- stays until their keys are deleted from Redis.
CREATE TABLE repartitioning (
  only_row  boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  id        uuid NOT NULL DEFAULT gen_random_uuid(),
  old_count integer NOT NULL,
  new_count integer NOT NULL,
  switched  boolean NOT NULL DEFAULT false
);
