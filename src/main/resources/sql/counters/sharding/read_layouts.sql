-- Rows: the layouts that gateways look after: the automatic ones, and those whose change began over
-- 2 s ago and may have been abandoned.
SELECT type, target, shards, next FROM layouts
WHERE CASE WHEN next IS NULL THEN automatic ELSE since < now() - interval '2 seconds' END
