-- One row: the time, and the time before which all that the running gateways have acknowledged is stored.
-- If $1, that also covers the gateways which went silent with changes in their replay buffers.
SELECT now(), coalesce(min(stored_before), now()) FROM gateways
WHERE seen_at > now() - interval '10 seconds' OR ($1::boolean AND kept > 0)
