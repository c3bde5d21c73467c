-- Gives the tables the shape that they have on Citus. distribute.sql follows in the same transaction.

-- Citus can enforce a key only if it includes the target.
ALTER TABLE comments DROP CONSTRAINT comments_pkey, ADD CONSTRAINT comments_pkey PRIMARY KEY (id, target);
DROP INDEX comments_by_key;
CREATE UNIQUE INDEX comments_by_key ON comments (key_hash, target) WHERE key_hash IS NOT NULL;

-- A share must be read in the same snapshot as its total, and so must be on the same worker.
ALTER TABLE shard_counts ADD target text COLLATE "C";
UPDATE shard_counts SET target = (SELECT target FROM layouts WHERE shard = ANY (shards || next));
DELETE FROM shard_counts WHERE target IS NULL;
ALTER TABLE shard_counts DROP CONSTRAINT shard_counts_pkey, ADD CONSTRAINT shard_counts_pkey PRIMARY KEY (target, shard, counter);

-- Acknowledged changes whose worker is away, in the form that they had in the stream.
CREATE TABLE deferred_changes (
  id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  size    integer NOT NULL,
  target  text COLLATE "C" NOT NULL,
  changes bytea NOT NULL
);
CREATE INDEX deferred_changes_by_target ON deferred_changes (target);
