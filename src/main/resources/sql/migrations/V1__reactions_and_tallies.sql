-- The record of reactions and tallies.
--
-- Types, counters and groups go by numbers that are hashes of their names. Ids are compared as
-- bytes. A bigint time is in microseconds since 1970.

-- Every counter that was ever declared.
CREATE TABLE counters (
  id         integer PRIMARY KEY,
  type_id    integer NOT NULL,
  type       text NOT NULL,
  name       text NOT NULL,
  kind       text NOT NULL,
  group_name text NOT NULL
);

-- What each user holds in each group of each target. A choice of 0 is a tombstone: it keeps the
-- version of a removal, so that an older tap that arrives late still loses.
CREATE TABLE reaction_rows (
  version  bigint NOT NULL,
  at       bigint NOT NULL, -- the row's place in lists, which a repeat leaves alone
  group_id integer NOT NULL,
  choice   integer NOT NULL,
  user_id  text COLLATE "C" NOT NULL,
  target   text COLLATE "C" NOT NULL,
  PRIMARY KEY (user_id, target, group_id) WITH (deduplicate_items = off)
);

-- The predicate holds for every row. It keeps this index from queries that do not repeat it: the
-- search for one user must never walk the millions of rows of a target.
CREATE INDEX reaction_rows_by_target ON reaction_rows (target, choice, at, user_id)
  WITH (deduplicate_items = off) WHERE choice >= 0;
CREATE INDEX reaction_rows_tombstones ON reaction_rows (version) WHERE choice = 0;

-- A target with any member has a row here, if only one of zero.
CREATE TABLE count_rows (
  value    bigint NOT NULL,
  type     integer NOT NULL,
  counter  integer NOT NULL,
  target   text COLLATE "C" NOT NULL,
  PRIMARY KEY (target, counter),
  CONSTRAINT count_in_range CHECK (value BETWEEN -9007199254740991 AND 9007199254740991)
) WITH (fillfactor = 70);

CREATE TABLE addition_keys (
  delta   bigint NOT NULL,
  at      bigint NOT NULL,
  counter integer NOT NULL,
  target  text COLLATE "C" NOT NULL,
  user_id text COLLATE "C" NOT NULL,
  key     text COLLATE "C" NOT NULL,
  PRIMARY KEY (target, counter, user_id, key)
);
CREATE INDEX addition_keys_by_time ON addition_keys (at);

-- Which additions without a key are stored: one bit for each serial number of each origin.
CREATE TABLE addition_serials (
  origin bigint NOT NULL,
  block  bigint NOT NULL,
  at     bigint NOT NULL DEFAULT 0, -- of the latest addition in the block
  seen   bytea NOT NULL DEFAULT '',
  PRIMARY KEY (origin, block)
);

CREATE INDEX addition_serials_by_time ON addition_serials (at);

-- Tombstones, keys and serials from before the floor may be gone.
CREATE TABLE purge_floor (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  at       bigint NOT NULL
);
INSERT INTO purge_floor (at) VALUES (0);

-- The one epoch of each Redis partition that may be trusted, if it is live.
CREATE TABLE partitions (
  id         integer PRIMARY KEY,
  epoch      bigint NOT NULL DEFAULT 0,
  live       boolean NOT NULL DEFAULT false,
  claimed_at timestamptz NOT NULL DEFAULT '-infinity'
);

-- Targets that changed here behind the back of their partition's cache.
CREATE TABLE repair_markers (
  partition integer NOT NULL,
  type      integer NOT NULL,
  id        bigint GENERATED ALWAYS AS IDENTITY,
  target    text COLLATE "C" NOT NULL,
  PRIMARY KEY (partition, id)
);

CREATE TABLE dead_letters (
  id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  change     bytea NOT NULL UNIQUE,
  reason     text NOT NULL,
  refused_at timestamptz NOT NULL DEFAULT now()
);

CREATE VIEW counts AS
SELECT counters.type, count_rows.target AS id, counters.name AS counter, count_rows.value
FROM count_rows
JOIN counters ON counters.id = count_rows.counter;

CREATE VIEW reactions AS
SELECT counters.type, target AS id, counters.name AS counter, user_id,
  timestamptz 'epoch' + at * interval '1 microsecond' AS at
FROM reaction_rows
JOIN counters ON counters.id = choice
WHERE choice > 0;
