-- Rows: one id that has likes, and that several imported comments had; none if there is no such id.
SELECT imported_id FROM moved_comments WHERE is_ambiguous LIMIT 1
