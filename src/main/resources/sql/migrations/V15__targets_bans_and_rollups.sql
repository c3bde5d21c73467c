-- The targets that have ever had a state, an owner or tags. Any other is open.
CREATE TABLE target_rows (
  revision    bigint NOT NULL DEFAULT 0,  -- from target_revisions, so the cache can tell the newer access
  deleted_at  bigint NOT NULL DEFAULT -1, -- changes up to this time are dropped, even once the id is free
  cleanup_id  bigint NOT NULL DEFAULT 0,  -- tells the job that is removing its rows from earlier ones
  owner_print bigint NOT NULL DEFAULT 0,  -- of the owner, or in the user type of the id
  -- The owner's fingerprint and the state. A target whose rows are being removed counts as deleted.
  access      bigint GENERATED ALWAYS AS (owner_print * 4 + CASE
                WHEN cleanup <> 'none' OR state = 'deleted' THEN 3
                WHEN state = 'hidden' THEN 2 WHEN state = 'locked' THEN 1 ELSE 0 END) STORED,
  type        integer NOT NULL,
  state       text NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'locked', 'hidden', 'deleted')),
  cleanup     text NOT NULL DEFAULT 'none' CHECK (cleanup IN ('none', 'draining', 'moving', 'emptying')),
  target      text COLLATE "C" NOT NULL,
  owner       text COLLATE "C",
  tags        text[] NOT NULL DEFAULT '{}',
  PRIMARY KEY (target, type)
);

CREATE INDEX target_rows_by_owner ON target_rows (owner, type, target) WHERE owner IS NOT NULL;

CREATE SEQUENCE target_revisions;

CREATE VIEW targets AS
SELECT (SELECT type FROM counters WHERE type_id = target_rows.type LIMIT 1), target AS id, state, owner, tags
FROM target_rows;

CREATE TABLE bans (
  user_print bigint PRIMARY KEY
);

-- Changes with every ban, so that gateways can poll cheaply. It is random, so that it does not repeat
-- after a restore.
CREATE TABLE ban_list (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  version  uuid NOT NULL DEFAULT gen_random_uuid()
);

INSERT INTO ban_list DEFAULT VALUES;

-- What running gateways declare to be derived from counts, with the counters that each comes from: a
-- rollup, a counter's top list, or the likes by which the comments of a counter are ordered.
CREATE TABLE derivations (
  counter     integer NOT NULL,
  type        integer NOT NULL, -- for likes, the type of the comments' own targets
  kind        text NOT NULL CHECK (kind IN ('rollup', 'top', 'likes')),
  queue       text GENERATED ALWAYS AS (CASE kind WHEN 'rollup' THEN 'rollups' ELSE 'rankings' END) STORED,
  given       integer[] NOT NULL,
  received    integer[] NOT NULL,
  declared_at timestamptz NOT NULL, -- when the gateway that declared it so was started
  seen_at     timestamptz NOT NULL,
  PRIMARY KEY (counter, kind)
) WITH (fillfactor = 50);

CREATE VIEW rollups AS SELECT counter, type, given, received FROM derivations WHERE kind = 'rollup';

-- The queues of the users and targets whose derived data must be computed again.
CREATE TABLE stale_entries (
  id    bigint GENERATED ALWAYS AS IDENTITY,
  queue text NOT NULL,
  types integer[], -- of the targets; null if the ids are users
  ids   text[] NOT NULL,
  PRIMARY KEY (queue, id)
);

ALTER TABLE stale_entries ALTER ids SET STORAGE EXTERNAL;

-- The key that started a job. It is not a column of jobs, because gateways of version 0.1 have
-- prepared statements that return all of those.
CREATE TABLE job_starters (
  job      uuid PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
  key_name text NOT NULL
);
