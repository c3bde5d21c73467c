-- Deletes the row of gateway $1, which has stopped with an empty replay buffer.
DELETE FROM gateways WHERE id = $1
