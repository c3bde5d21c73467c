-- One row: whether the schema is there, and new enough to have an id and imported comments.
SELECT EXISTS (
  SELECT FROM pg_attribute WHERE attrelid = to_regclass('tallygate.comments') AND attname = 'imported_id')
