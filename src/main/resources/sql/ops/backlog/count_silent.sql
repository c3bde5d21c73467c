-- One row: how many gateways went silent in the last day, with changes in their replay buffer.
SELECT count(*) FROM gateways
WHERE kept > 0 AND seen_at BETWEEN now() - interval '1 day' AND now() - interval '10 seconds'
