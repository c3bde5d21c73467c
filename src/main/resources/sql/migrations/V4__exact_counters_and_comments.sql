-- The counts that PostgreSQL decides. Their columns are null, and take no room, for the others.
ALTER TABLE count_rows
  ADD revision bigint, -- rises with every change, so that the cache can tell the newer value
  ADD held     bigint, -- the part of the value that is reserved
  ADD writes   bigint, -- the revision that callers see, which an expiry leaves alone
  ADD CONSTRAINT never_below_zero CHECK (held BETWEEN 0 AND value);

-- False where only a decided count changed, and the cached members are still right.
ALTER TABLE repair_markers ADD members boolean NOT NULL DEFAULT true;

-- A row changes only under the lock of its count, whose `held` is the sum of the held amounts.
CREATE TABLE reservations (
  amount     bigint NOT NULL CHECK (amount > 0),
  expires_at timestamptz NOT NULL,
  counter    integer NOT NULL,
  state      text NOT NULL CHECK (state IN ('held', 'confirmed', 'cancelled', 'expired')),
  target     text COLLATE "C" NOT NULL,
  id         text COLLATE "C" NOT NULL,
  PRIMARY KEY (target, counter, id)
);

CREATE INDEX reservations_held ON reservations (target, counter, expires_at) WHERE state = 'held';
-- The predicate holds for every row. It keeps this index from the search for one count's holds.
CREATE INDEX reservations_by_expiry ON reservations (state, expires_at) WHERE amount > 0;

-- A row changes only under the lock of its target's count. A deleted comment keeps its row, with no
-- user and no text, so that its replies have a thread and a retry does not post it again.
CREATE TABLE comments (
  id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  parent       bigint NOT NULL, -- the top of its thread, or 0
  at           timestamptz NOT NULL DEFAULT clock_timestamp(),
  counter      integer NOT NULL,
  replies      integer NOT NULL DEFAULT 0,
  listed       boolean GENERATED ALWAYS AS (text IS NOT NULL OR replies > 0) STORED,
  target       text COLLATE "C" NOT NULL,
  user_id      text COLLATE "C",
  key_hash     bytea, -- of the idempotency key and its scope
  content_hash bytea, -- of what came with that key
  text         text
) WITH (fillfactor = 90);

CREATE INDEX comments_listed ON comments (target, counter, parent, id) WHERE listed;
CREATE UNIQUE INDEX comments_by_key ON comments (key_hash) WHERE key_hash IS NOT NULL;
CREATE INDEX comments_by_user ON comments (user_id) WHERE user_id IS NOT NULL;
