-- Makes commits wait until they are flushed. Every level but `off` does, and is kept. It is set
-- even then, so that a reload of the server's settings cannot turn it off under an open session.
-- :local is true to apply it to this transaction only, and false for the session.
SELECT set_config('synchronous_commit',
  coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on'), :local);
