#!lua flags=no-writes
-- Tells whose a partition is.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  zset    the owner's gateways that have not stopped, by the time of their last heartbeat
--
-- Reply: {owner or "", heartbeats, gateways, epoch, the entries in the stream}

local fields = redis.call('HMGET', KEYS[1], 'owner', 'heartbeats', 'epoch')
return {fields[1] or '', fields[2] or 0, redis.call('ZCARD', KEYS[3]), fields[3] or 0, redis.call('XLEN', KEYS[2])}
