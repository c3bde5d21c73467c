-- One row: the id that this database shares with its standbys, the WAL position that covers every
-- commit so far, the system identifier and timeline that this position is on, and the gateway and the
-- time of the latest heartbeat, which are null if there is none.
SELECT deployment.id, pg_current_wal_flush_lsn()::text,
  (SELECT system_identifier || '/' || greatest(timeline_id, min_recovery_end_timeline)
   FROM pg_control_system(), pg_control_checkpoint(), pg_control_recovery()),
  latest.id, latest.seen_at
FROM tallygate.deployment
LEFT JOIN (SELECT id, seen_at FROM tallygate.gateways ORDER BY seen_at DESC LIMIT 1) AS latest ON true
