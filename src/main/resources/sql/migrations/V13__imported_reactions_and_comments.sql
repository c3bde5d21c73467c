-- Whether the row's choice and its place in lists come from an import, which may then mend them.
ALTER TABLE reaction_rows ADD imported boolean NOT NULL DEFAULT false;

-- The id that an imported comment had in its file. Its own id is the same, if that was free.
ALTER TABLE comments ADD imported_id text COLLATE "C";
CREATE UNIQUE INDEX comments_by_imported_id ON comments (imported_id, target, counter)
  WHERE imported_id IS NOT NULL;

-- Imported comments have ids in any order, so lists go by time. Only gateways of version 0.1 still
-- need comments_listed.
CREATE INDEX comments_by_time ON comments (target, counter, parent, at, id) WHERE listed;
