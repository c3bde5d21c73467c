-- Compares this server with a row of read_primary_position.sql, whose columns are the four parameters.
-- One row: whether it is a standby, whether it has that deployment, whether it has replayed that
-- position, whether it has that heartbeat or a later one, and whether its replay is paused.
--
-- JDBC runs this too, so each parameter appears once, and in order.
SELECT pg_is_in_recovery(),
  EXISTS (SELECT FROM tallygate.deployment WHERE id = $1::uuid),
  coalesce(pg_last_wal_replay_lsn() >= $2::text::pg_lsn, false),
  (SELECT wanted.id IS NULL
      OR EXISTS (SELECT FROM tallygate.gateways WHERE id = wanted.id AND seen_at >= wanted.seen_at)
   FROM (SELECT $3::uuid AS id, $4::timestamptz AS seen_at) AS wanted),
  CASE WHEN pg_is_in_recovery() THEN pg_is_wal_replay_paused() ELSE false END
