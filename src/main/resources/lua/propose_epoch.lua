#!lua flags=allow-oom
-- The first of two steps to a new epoch: names it, and stops the old one from answering. Gateways
-- that race here get the same name, so that Redis and PostgreSQL cannot end up with different ones.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- ARGV[1]  the epoch must be above this
-- ARGV[2]  a small random number, which keeps two servers from choosing the same name
--
-- Reply: the epoch, which may already be open
--#include partition
local above, here = tonumber(ARGV[1]), identity()
local fields = redis.call('HMGET', STATE, 'identity', 'epoch', 'backlog')
local current = tonumber(fields[2]) or 0
if fields[1] == here and current > above then
  return current
end

-- The stream's ids must rise, even if this server's clock is behind that of the one before it.
local latestEntry = 0
if redis.call('EXISTS', STREAM) == 1 then
  local info = redis.call('XINFO', 'STREAM', STREAM)
  for at = 1, #info, 2 do
    if info[at] == 'last-generated-id' then
      latestEntry = tonumber(string.match(info[at + 1], '^%d+'))
    end
  end
end

local epoch = math.max(nowMicros(), above, current, latestEntry) + 1 + ARGV[2]
redis.pcall('XGROUP', 'CREATE', STREAM, GROUP, '0', 'MKSTREAM') -- fails if the group is there
-- A load's token is the epoch plus a generation. Epochs outrun those, so none fits a later epoch.
redis.call('HSET', STATE, 'identity', here, 'epoch', digits(epoch), 'open', 0, 'backlog', fields[3] or 0,
  'last', 0, 'committed', 0, 'stored', 0, 'refused', 0, 'generation', 0, 'round', 0, 'lease', 0, 'roster', 0)
return epoch
