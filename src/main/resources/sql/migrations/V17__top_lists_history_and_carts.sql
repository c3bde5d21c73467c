-- The counts above zero of the listed targets, for counters with a top list. A target has a row for
-- each of its tags, and one whose tag is empty.
CREATE TABLE top_rows (
  value   bigint NOT NULL,
  counter integer NOT NULL,
  tag     text COLLATE "C" NOT NULL,
  target  text COLLATE "C" NOT NULL,
  PRIMARY KEY (target, counter, tag)
);

-- The predicate holds for every row. It keeps this index from the search for one target.
CREATE INDEX top_rows_by_value ON top_rows (counter, tag, value DESC, target) WHERE value > 0;

CREATE INDEX target_rows_by_tag ON target_rows USING gin (tags) WHERE tags <> '{}';

-- Each target's net gain on each day, for counters with a history.
CREATE TABLE daily_gains (
  gain    bigint NOT NULL,
  counter integer NOT NULL,
  day     integer NOT NULL, -- since 1970, in the history's time zone
  target  text COLLATE "C" NOT NULL,
  PRIMARY KEY (target, counter, day)
) WITH (fillfactor = 85);

-- This predicate too holds for every row.
CREATE INDEX daily_gains_by_day ON daily_gains (counter, day) WHERE day >= 0;

-- The counters for which each gateway's settings keep a history, and its time zone.
ALTER TABLE gateways
  ADD history      integer[],
  ADD history_zone text;

-- A cart's lines are also reservations, whose id is a tab and then the cart's. Its row changes only
-- under the locks of their counts.
CREATE TABLE carts (
  buyer       bigint NOT NULL, -- a fingerprint, or 0
  expires_at  timestamptz NOT NULL,
  ttl_seconds integer NOT NULL,
  state       text NOT NULL CHECK (state IN ('held', 'confirmed', 'cancelled')),
  id          text COLLATE "C" PRIMARY KEY,
  counters    integer[] NOT NULL,
  targets     text[] NOT NULL,
  amounts     bigint[] NOT NULL
);

CREATE INDEX carts_by_expiry ON carts (expires_at);

-- The sums of each buyer's confirmed reservations that have been purged.
CREATE TABLE purchases (
  amount  bigint NOT NULL,
  buyer   bigint NOT NULL,
  counter integer NOT NULL,
  target  text COLLATE "C" NOT NULL,
  PRIMARY KEY (target, counter, buyer)
);
