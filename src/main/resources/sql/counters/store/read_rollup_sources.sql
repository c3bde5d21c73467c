-- One row: the counters that some rollup counts as given, and those that one sums as received.
SELECT ARRAY(SELECT unnest(given) FROM rollups), ARRAY(SELECT unnest(received) FROM rollups)
