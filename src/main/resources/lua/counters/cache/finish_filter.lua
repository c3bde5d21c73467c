#!lua
-- Adds the members that PostgreSQL holds to targets' Bloom filters, and puts the filters to use. It
-- skips a build that an invalidation, an eviction, a new epoch or another build has cancelled.
--
-- KEYS     the state, the stream, the scratch key and the targets (see lib/target.lua)
-- ARGV[1]  the name of the build
-- ARGV[2]  the filters' TTL, in ms
-- ARGV[…]  for each target, the bits to add, in the layout of its filter
--
-- Reply: nothing

--#include partition
--#include target

local state = validState()

local function finish(key, bits)
  local header, filter = state and readHeader(key, state), filterOf(key)
  if not header or header[FILTER_SCALE] >= 0
      or redis.call('BITFIELD_RO', filter, 'GET', 'i32', 0)[1] ~= tonumber(ARGV[1]) then
    return
  end
  redis.call('SET', SCRATCH, bits)
  redis.call('BITOP', 'OR', filter, filter, SCRATCH)
  redis.call('UNLINK', SCRATCH)
  redis.call('PEXPIRE', filter, ARGV[2])
  header[FILTER_SCALE] = -header[FILTER_SCALE]
  redis.call('HSET', key, HEADER, packHeader(header))
end

for at = 1, TARGETS do
  finish(KEYS[BEFORE_TARGETS + at], ARGV[2 + at])
end
