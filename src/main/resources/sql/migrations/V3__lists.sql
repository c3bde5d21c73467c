-- A page of one user's reactions, newest first, however many they have.
CREATE INDEX reaction_rows_by_user ON reaction_rows (user_id, choice, at, target)
  WITH (deduplicate_items = off) WHERE choice > 0;
