-- $1 ids: distinct. Rows: each line of those carts in its order, with its cart, the time, and whether
-- its target is deleted.
SELECT cart.id, state, expires_at, ttl_seconds, buyer, now(), line.counter, line.target, line.amount, type_id, type, name,
  EXISTS (SELECT FROM target_rows WHERE target = line.target AND target_rows.type = type_id AND access % 4 = 3) AS deleted
FROM unnest($1::text[]) AS wanted (id),
  LATERAL (SELECT * FROM carts WHERE id = wanted.id OFFSET 0) AS cart,
  unnest(counters, targets, amounts) WITH ORDINALITY AS line (counter, target, amount, position),
  LATERAL (SELECT type_id, type, name FROM counters WHERE id = line.counter OFFSET 0) AS declared
ORDER BY position
