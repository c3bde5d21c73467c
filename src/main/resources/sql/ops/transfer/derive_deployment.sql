-- One row: the id that the migration to the table `deployment` will give this database.
SELECT tallygate.fingerprint(extract(epoch FROM installed_on)::numeric(20, 6)::text)
FROM tallygate.flyway_schema_history WHERE version = '1' AND success
