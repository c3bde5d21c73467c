-- Deletes the partitions with their epochs and markers.
WITH markers AS (DELETE FROM repair_markers)
DELETE FROM partitions
