-- One row: whether a gateway sent a heartbeat in the last minute, and whether any gateway has a
-- row. A gateway that stops with everything stored deletes its row.
SELECT EXISTS (SELECT FROM gateways WHERE seen_at > now() - interval '1 minute'), EXISTS (SELECT FROM gateways)
