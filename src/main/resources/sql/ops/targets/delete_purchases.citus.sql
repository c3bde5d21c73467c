-- The form of delete_purchases.sql for Citus.
DELETE FROM purchases WHERE target = $2 AND (counter, buyer) IN (
  SELECT counter, buyer FROM purchases
  WHERE target = $2 AND counter = ANY (ARRAY(SELECT id FROM counters WHERE type_id = $1))
  LIMIT $3::integer)
