-- Whether the row's choice and its place in lists come from an import, which may then mend them.
ALTER TABLE reaction_rows ADD imported boolean NOT NULL DEFAULT false;

-- The id that an imported comment had in its file. Its own id is the same, if that was free.
ALTER TABLE comments ADD imported_id text COLLATE "C";
