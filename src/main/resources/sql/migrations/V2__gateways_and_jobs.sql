-- What gateways tell each other.

-- A gateway's last heartbeat. Everything that it acknowledged before stored_before is stored.
CREATE TABLE gateways (
  id            uuid PRIMARY KEY,
  seen_at       timestamptz NOT NULL,
  stored_before timestamptz NOT NULL,
  kept          bigint NOT NULL
) WITH (fillfactor = 50);

-- Long work, done in short steps by whichever gateway takes the next one.
CREATE TABLE jobs (
  id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  kind        text NOT NULL,
  argument    text NOT NULL DEFAULT '',
  occasion    text UNIQUE, -- of a scheduled job, so that all gateways together start one
  state       text NOT NULL DEFAULT 'running' CHECK (state IN ('running', 'done', 'failed')),
  position    text NOT NULL DEFAULT '',
  progress    jsonb NOT NULL DEFAULT '{}',
  turn        bigint NOT NULL DEFAULT 0,
  failures    integer NOT NULL DEFAULT 0,
  error       text,
  taken_until timestamptz NOT NULL DEFAULT '-infinity',
  started_at  timestamptz NOT NULL DEFAULT now(),
  ended_at    timestamptz
);
CREATE INDEX jobs_running ON jobs (kind, started_at) WHERE state = 'running';
