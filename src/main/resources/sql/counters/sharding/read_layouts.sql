-- Rows: the layouts that gateways look after: those that they chose, and those whose change has
-- been left for 2 s.
SELECT type, target, shards, next FROM layouts
WHERE CASE WHEN next IS NULL THEN automatic ELSE since < now() - interval '2 seconds' END
