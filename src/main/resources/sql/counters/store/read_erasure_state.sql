-- One row: the time of the latest erasure, or -1; and whether $1 holds and a removal was purged.
SELECT coalesce((SELECT max(at) FROM erasures), -1),
  $1::boolean AND EXISTS (SELECT FROM purged_removals)
