-- One row: the id that this database shares with its standbys and its backups.
SELECT id FROM tallygate.deployment
