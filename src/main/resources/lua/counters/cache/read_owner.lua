#!lua flags=no-writes
-- Reads which database a partition belongs to.
--
-- KEYS     the state, the stream and the set of the owner's gateways (see lib/partition.lua)
--
-- Reply: {owner or "", heartbeats, the number of gateways, epoch, the number of stream entries}
--
-- Version 0.1 records no owner and sends no heartbeats. Its gateways are reported as one while they
-- drain. If it has only proposed its epoch, the epoch of its backlog is reported instead.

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
