-- Lets a deletion or a merge find the rest of a target's comments. It has a transaction of its own, so
-- that only writers of comments wait while it is built.
CREATE INDEX comments_unlisted ON comments (target, counter) WHERE NOT listed;
