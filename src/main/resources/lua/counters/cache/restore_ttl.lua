#!lua flags=allow-oom
-- Gives targets their TTL back once a drain batch is stored, where that is all they need. A large
-- batch makes several calls before it is acknowledged, so that none blocks Redis for long.
--
-- KEYS     the state, the stream, the scratch key and the targets (see lib/target.lua), whose counts
--          matched PostgreSQL's totals
-- ARGV[1]  packed: the epoch, the batch's number, its last entry, and each target's generation then
-- ARGV[2]  the TTL of a clean target, in ms
--
-- Reply: the positions, from 0, of the targets whose generation has changed since, which need a
-- resync. If the batch was already over there are none, and nothing was done.

--#include partition
--#include target

-- Reads only the start of the header. Returns false for one of another generation.
local function lastEntryIn(packed, epoch, generation)
  if not (packed and headerFormats[#packed]) then
    return false
  end
  local headerEpoch, headerGeneration, last = struct.unpack('>I7I4I5', packed)
  return headerEpoch == epoch and headerGeneration == generation and last
end

local epoch, batch, committed, generations = cmsgpack.unpack(ARGV[1])
local state = validState()
local toResync = {}
if not state or state.epoch ~= epoch or state.batch ~= batch then
  return toResync
end
redis.call('HSET', STATE, 'committed', digits(committed))
for at, generation in ipairs(generations) do
  local key = KEYS[BEFORE_TARGETS + at]
  local last = lastEntryIn(redis.pcall('HGET', key, HEADER), epoch, generation)
  if not last then
    toResync[#toResync + 1] = at - 1
  elseif last <= committed then
    redis.call('PEXPIRE', key, ARGV[2])
  end
end
return toResync
