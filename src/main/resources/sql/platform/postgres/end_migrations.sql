-- Undoes what Flyway sets for the session, before a pooler hands that to another client.
RESET search_path;
RESET ROLE;
