-- Each day's summary, and the attempts to post it to the webhook.
CREATE TABLE summaries (
  day        date PRIMARY KEY,
  made_at    timestamptz NOT NULL DEFAULT now(),
  send_after timestamptz NOT NULL DEFAULT now(),
  attempts   integer NOT NULL DEFAULT 0,
  sent       boolean NOT NULL DEFAULT false,
  error      text, -- of the last attempt that ended
  summary    json NOT NULL
);

CREATE INDEX jobs_by_start ON jobs (started_at);
CREATE INDEX jobs_failed ON jobs (ended_at) WHERE state = 'failed';
