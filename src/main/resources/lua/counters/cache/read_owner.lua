#!lua flags=no-writes
-- Tells whose a partition is.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  zset    the owner's gateways that have not stopped, by the time of their last heartbeat
--
-- Reply: {owner or "", heartbeats, gateways, epoch, the entries in the stream}
--
-- Version 0.1 names no owner and sends no heartbeats. Its gateways count as one while they drain,
-- and an epoch that it has only proposed gives way to that of its backlog.

local DRAINING_WITHIN_MS = 3000

local owner, heartbeats, epoch = unpack(redis.call('HMGET', KEYS[1], 'owner', 'heartbeats', 'epoch'))
local gateways, entries = redis.call('ZCARD', KEYS[3]), redis.call('XLEN', KEYS[2])
if epoch and not owner then
  local drain = redis.pcall('XINFO', 'CONSUMERS', KEYS[2], 'drain')[1] -- name, "drain", pending, n, idle, ms
  gateways = drain and drain[6] < DRAINING_WITHIN_MS and 1 or 0
  if entries > 0 and redis.call('HGET', KEYS[1], 'open') ~= '1' then
    epoch = string.match(redis.call('XREVRANGE', KEYS[2], '+', '-', 'COUNT', 1)[1][1], '^%d+')
  end
end
return {owner or '', heartbeats or 0, gateways, epoch or 0, entries}
