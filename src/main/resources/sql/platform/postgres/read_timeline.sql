-- One row: the server's system identifier and timeline, as one text. WAL positions can be compared
-- only where it is the same. After a failover, a standby may show the old timeline until its next
-- restartpoint.
SELECT system_identifier || '/' || greatest(timeline_id, min_recovery_end_timeline)
FROM pg_control_system(), pg_control_checkpoint(), pg_control_recovery()
