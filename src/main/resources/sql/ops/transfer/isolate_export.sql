-- Makes this transaction read from one snapshot. JDBC's own call would set that for the whole
-- session, which other clients share behind a pooler.
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY
