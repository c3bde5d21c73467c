-- One row: the counters that some rollup counts as given, those that one sums as received, and those
-- by which something is ranked.
SELECT ARRAY(SELECT unnest(given) FROM rollups), ARRAY(SELECT unnest(received) FROM rollups),
  ARRAY(SELECT unnest(received) FROM derivations WHERE queue = 'rankings')
