-- Forgets the change of partitions $1, whose old keys are deleted, so that another one can begin.
DELETE FROM repartitioning WHERE id = $1 AND switched
