-- A shard is a number that no other has had. Its low 10 bits are its partition; 0 is a whole target.
CREATE SEQUENCE shard_numbers;

-- The targets that are split, or are about to be.
CREATE TABLE layouts (
  target    text COLLATE "C" NOT NULL,
  type      integer NOT NULL,
  shards    bigint[] NOT NULL,
  next      bigint[], -- while this is set, no shard is served
  automatic boolean NOT NULL,
  since     timestamptz NOT NULL,
  PRIMARY KEY (target, type)
);

-- How far each shard's changes have moved a count. The total stays in count_rows.
CREATE TABLE shard_counts (
  shard   bigint NOT NULL,
  value   bigint NOT NULL,
  counter integer NOT NULL,
  PRIMARY KEY (shard, counter)
) WITH (fillfactor = 50);

-- The hottest targets that each gateway has seen lately, with their writes a second.
CREATE TABLE heat (
  gateway uuid PRIMARY KEY,
  seen_at timestamptz NOT NULL,
  types   integer[] NOT NULL,
  targets text[] NOT NULL,
  rates   bigint[] NOT NULL
) WITH (fillfactor = 50);

ALTER TABLE repair_markers ADD shard bigint NOT NULL DEFAULT 0;
