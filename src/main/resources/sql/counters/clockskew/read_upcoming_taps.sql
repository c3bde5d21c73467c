-- One row: the slots of at most $3 future-dated taps (early_taps) that are dated from $1 to $2, and
-- the time of the latest erasure, or 0.
SELECT ARRAY(SELECT slot_print FROM early_taps WHERE dated_at BETWEEN $1 AND $2 ORDER BY dated_at LIMIT $3::integer),
  coalesce((SELECT max(at) FROM erasures), 0)
