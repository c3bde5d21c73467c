-- These have a transaction of their own, so that only writers of reservations and comments wait while
-- they are built.
CREATE INDEX reservations_by_buyer ON reservations (buyer, target, counter)
  WHERE buyer IS NOT NULL AND state IN ('held', 'confirmed');

CREATE INDEX comments_by_likes ON comments (target, counter, likes, at, id)
  WHERE listed AND parent = 0 AND likes > 0;

CREATE INDEX comments_with_stale_target ON comments (counter)
  WHERE target_live IS DISTINCT FROM (user_id IS NOT NULL);
