-- Lets an erase find a user's keys. The predicate leaves out keys with no user, and fingerprints.
-- It has a transaction of its own, so that no lock on another table is held while it is built.
CREATE INDEX addition_keys_by_user ON addition_keys (user_id) WHERE user_id >= ' ';
