-- Citus only. Keeps changes on the coordinator until their worker is back.
-- $1 targets, $2 how many changes each has, $3 those changes, encoded.
INSERT INTO deferred_changes (target, size, changes) SELECT * FROM unnest($1::text[], $2::integer[], $3::bytea[])
