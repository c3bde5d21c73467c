-- Compares this server with a row of read_primary_position.sql, whose columns are the five parameters.
-- One row: whether it is a standby, whether it has that deployment, whether it has replayed that
-- position, whether it is on that timeline and has that heartbeat or a later one, and whether its
-- replay is paused. After a failover, a standby may show the old timeline until its next restartpoint.
--
-- JDBC runs this too, so each parameter appears once, and in order.
SELECT pg_is_in_recovery(),
  EXISTS (SELECT FROM tallygate.deployment WHERE id = $1::uuid),
  coalesce(pg_last_wal_replay_lsn() >= $2::text::pg_lsn, false),
  (SELECT system_identifier || '/' || greatest(timeline_id, min_recovery_end_timeline) = $3::text
   FROM pg_control_system(), pg_control_checkpoint(), pg_control_recovery())
  AND (SELECT wanted.id IS NULL
      OR EXISTS (SELECT FROM tallygate.gateways WHERE id = wanted.id AND seen_at >= wanted.seen_at)
   FROM (SELECT $4::uuid AS id, $5::timestamptz AS seen_at) AS wanted),
  CASE WHEN pg_is_in_recovery() THEN pg_is_wal_replay_paused() ELSE false END
