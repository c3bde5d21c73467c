-- $1 a gateway that has stopped, and keeps nothing.
DELETE FROM gateways WHERE id = $1
