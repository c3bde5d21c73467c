#!lua flags=allow-oom
-- The first of two steps to a new epoch: picks its number, and closes the old one. Gateways that race
-- here get the same number, so that Redis and PostgreSQL cannot end up with different epochs.
--
-- KEYS     the partition's state and its change stream
-- ARGV[1]  the epoch must be above this
-- ARGV[2]  a small random number, which keeps two servers from picking the same epoch
-- ARGV[3]  the gateway's time, in microseconds since 1970
--
-- Reply: the epoch, which may already be open; or 0 if the partition has another owner
--#include partition
local above = tonumber(ARGV[1])
local fields = redis.call('HMGET', STATE, 'owner', 'identity', 'epoch', 'backlog', 'generation')
local current = tonumber(fields[3]) or 0
if fields[1] ~= OWNER then
  return 0
elseif fields[2] == IDENTITY and current > above then
  return current
end

-- The stream's ids must rise, even if this gateway's clock is behind that of the one before it.
local latestEntry = 0
if redis.call('EXISTS', STREAM) == 1 then
  local info = redis.call('XINFO', 'STREAM', STREAM)
  for at = 1, #info, 2 do
    if info[at] == 'last-generated-id' then
      latestEntry = tonumber(string.match(info[at + 1], '^%d+'))
    end
  end
end

-- A fill lease is the epoch plus a generation, and an old lease must not be valid in the new epoch.
local lastLease = current + (fields[5] or 0)
local epoch = math.max(tonumber(ARGV[3]), above, lastLease, latestEntry) + 1 + ARGV[2]
redis.pcall('XGROUP', 'CREATE', STREAM, GROUP, '0', 'MKSTREAM') -- fails if the group is there
redis.call('HSET', STATE, 'identity', IDENTITY, 'epoch', digits(epoch), 'open', 0, 'backlog', fields[4] or 0,
  'last', 0, 'committed', 0, 'stored', 0, 'refused', 0, 'generation', 0, 'round', 0, 'lease', 0, 'roster', 0)
return epoch
