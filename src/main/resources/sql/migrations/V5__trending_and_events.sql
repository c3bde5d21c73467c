-- Each target's net gain in each hour since 1970.
CREATE TABLE hourly_gains (
  gain    bigint NOT NULL,
  counter integer NOT NULL,
  hour    integer NOT NULL,
  target  text COLLATE "C" NOT NULL,
  PRIMARY KEY (counter, hour, target)
) WITH (fillfactor = 85);

-- The latest result for each window, which all gateways share.
CREATE TABLE rankings (
  counter   integer NOT NULL,
  hours     integer NOT NULL,
  ranked_at timestamptz NOT NULL,
  targets   text[] NOT NULL,
  gains     bigint[] NOT NULL,
  PRIMARY KEY (counter, hours)
);

-- Transactions commit in another order than that of their ids, so a poller cannot follow these.
CREATE TABLE unpublished_events (
  id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  delta     bigint NOT NULL,
  at        bigint NOT NULL,
  stored_at timestamptz NOT NULL DEFAULT now(),
  counter   integer NOT NULL,
  target    text COLLATE "C" NOT NULL,
  user_id   text COLLATE "C"
);

-- Committed events move here, one publisher at a time, so positions appear strictly in order.
CREATE TABLE events (
  position  bigint PRIMARY KEY,
  delta     bigint NOT NULL,
  at        bigint NOT NULL,
  stored_at timestamptz NOT NULL,
  counter   integer NOT NULL,
  target    text COLLATE "C" NOT NULL,
  user_id   text COLLATE "C"
);

CREATE INDEX events_by_user ON events (user_id) WHERE user_id IS NOT NULL;

CREATE TABLE event_feed (
  only_row  boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  published bigint NOT NULL DEFAULT 0, -- the last position that was given out
  purged    bigint NOT NULL DEFAULT 0  -- events up to this position are gone
);

INSERT INTO event_feed DEFAULT VALUES;
