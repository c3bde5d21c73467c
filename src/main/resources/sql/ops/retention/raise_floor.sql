-- Raises the purge floor to 8 days before a moment up to which every write is stored. Late taps and
-- repeated keys are accepted for 7 days, and one more day allows for clock skew.
-- $1 the age in ms of the latest moment whose stream entries have all been stored.
UPDATE purge_floor
SET at = greatest(at, (extract(epoch FROM least(
    now() - $1::bigint * interval '1 millisecond',
    (SELECT min(stored_before) FROM gateways WHERE seen_at > now() - interval '1 day')
  ) - interval '192 hours') * 1000000)::bigint)
