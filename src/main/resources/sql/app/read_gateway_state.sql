-- One row: whether a gateway was heard from in the last minute, and whether any is on record at all.
-- One that stops with everything stored takes itself off the record.
SELECT EXISTS (SELECT FROM gateways WHERE seen_at > now() - interval '1 minute'), EXISTS (SELECT FROM gateways)
