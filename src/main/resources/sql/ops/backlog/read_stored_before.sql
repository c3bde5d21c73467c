-- One row: the time, and the time before which all that the running gateways have acknowledged is stored.
SELECT now(), coalesce(min(stored_before), now()) FROM gateways WHERE seen_at > now() - interval '10 seconds'
