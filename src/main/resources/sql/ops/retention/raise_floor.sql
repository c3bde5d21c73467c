-- Raises the purge floor. It stays 8 days behind a moment before which every write is stored: 7 for
-- old taps and repeated keys, and one to spare for clocks.
-- $1 how long ago, in ms, the streams held nothing that is still unstored.
UPDATE purge_floor
SET at = greatest(at, (extract(epoch FROM least(
    now() - $1::bigint * interval '1 millisecond',
    (SELECT min(stored_before) FROM gateways WHERE seen_at > now() - interval '1 day')
  ) - interval '192 hours') * 1000000)::bigint)
