-- One row: how many gateways, in the last day, went silent while they kept changes.
SELECT count(*) FROM gateways
WHERE kept > 0 AND seen_at BETWEEN now() - interval '1 day' AND now() - interval '10 seconds'
