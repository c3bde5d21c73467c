-- Which deployment this database is. A dump or a standby of it has the same id. The id is made from
-- the time of the first migration, so that a backup from before this table gets the same one again.
CREATE TABLE deployment (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  id       uuid NOT NULL,
  upgraded boolean NOT NULL -- whether it used Redis before partitions there named their owner
);
INSERT INTO deployment (id, upgraded)
SELECT fingerprint(extract(epoch FROM installed_on)::numeric(20, 6)::text), EXISTS (SELECT FROM partitions)
FROM flyway_schema_history WHERE version = '1' AND success;

-- The counters for which each gateway's settings turn these options on.
ALTER TABLE gateways
  ADD events   integer[] NOT NULL DEFAULT '{}',
  ADD trending integer[] NOT NULL DEFAULT '{}';

-- When the change's caller was told of the refusal. Such a letter is never shown or replayed. It is
-- kept so that a copy of the change that turns up later is not stored.
ALTER TABLE dead_letters ADD answered_at bigint;
CREATE INDEX dead_letters_answered ON dead_letters (answered_at) WHERE answered_at IS NOT NULL;

-- Taps that were dated ahead, with the time at which each was first received.
CREATE TABLE early_taps (
  dated_at    bigint NOT NULL,
  received_at bigint NOT NULL,
  slot_print  uuid NOT NULL, -- of the user, the target and the group
  choice      integer NOT NULL,
  PRIMARY KEY (slot_print, dated_at, choice)
);
CREATE INDEX early_taps_by_date ON early_taps (dated_at);
CREATE INDEX early_taps_by_receipt ON early_taps (received_at);

-- The last half day of hourly_gains again, for each five minutes since 1970.
CREATE TABLE recent_gains (
  gain    bigint NOT NULL,
  counter integer NOT NULL,
  period  integer NOT NULL,
  target  text COLLATE "C" NOT NULL,
  PRIMARY KEY (counter, period, target)
) WITH (fillfactor = 85);

-- False if the reaction was imported, or stored while its counter was not trending, so that an
-- erase has no gain to take back.
ALTER TABLE reaction_rows ADD in_trending boolean NOT NULL DEFAULT true;

-- What takes an erased user's place in addition_keys. It sorts below every id, as the empty one does.
CREATE FUNCTION key_fingerprint(user_id text, key text) RETURNS text LANGUAGE sql STABLE PARALLEL SAFE
AS $$ SELECT E'\n' || tallygate.fingerprint(user_id || E'\n' || key)::text $$;

CREATE INDEX addition_keys_by_user ON addition_keys (user_id) WHERE user_id >= ' ';
