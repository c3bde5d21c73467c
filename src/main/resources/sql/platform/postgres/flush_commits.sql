-- Makes commits wait until they are on disk. Every level except `off` does that, and is kept. It is
-- still set explicitly, so that a reload of the server's settings cannot turn it off for us.
-- :local is true to apply it to this transaction only, and false for the session.
SELECT set_config('synchronous_commit',
  coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on'), :local);
