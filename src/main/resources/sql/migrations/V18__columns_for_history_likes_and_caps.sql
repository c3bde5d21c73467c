-- The tables come in the order in which writers lock them, and none is rewritten.

-- Whether the row counts in daily_gains, so that an erase must take it back.
ALTER TABLE reaction_rows ADD in_history boolean NOT NULL DEFAULT false;

ALTER TABLE count_rows ADD max_per_user bigint;

ALTER TABLE reservations ADD buyer bigint; -- a fingerprint

-- likes and target_live change without the lock of the comment's count.
ALTER TABLE comments
  ADD edited_at   timestamptz,
  ADD likes       bigint NOT NULL DEFAULT 0,
  ADD in_history  boolean NOT NULL DEFAULT false,
  ADD target_live boolean; -- true once its author owns its own target, and false once that is deleted

ALTER TABLE unpublished_events ADD comment bigint, ADD parent bigint;
ALTER TABLE events ADD comment bigint, ADD parent bigint;
