-- One row: the time of the latest erasure, or -1; and, if $1, whether any tombstone has been purged.
SELECT coalesce((SELECT max(at) FROM erasures), -1),
  $1::boolean AND EXISTS (SELECT FROM purged_removals)
