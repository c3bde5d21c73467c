#!lua
-- Adds the members that PostgreSQL holds to a target's Bloom filter, and puts the filter to use.
--
-- KEYS     the state, the stream, the scratch key and one target (see lib/target.lua)
-- ARGV[1]  the name of the build
-- ARGV[2]  the bits to add, in the layout of the filter
-- ARGV[3]  the filter's TTL, in ms
--
-- Reply: 1, or 0 if an invalidation, an eviction, a new epoch or another build has cancelled it

--#include partition
--#include target

local state, key = validState(), KEYS[BEFORE_TARGETS + 1]
local header, filter = state and readHeader(key, state), filterOf(key)
if not header or header[FILTER_SCALE] >= 0
    or redis.call('BITFIELD_RO', filter, 'GET', 'i32', 0)[1] ~= tonumber(ARGV[1]) then
  return 0
end

redis.call('SET', SCRATCH, ARGV[2])
redis.call('BITOP', 'OR', filter, filter, SCRATCH)
redis.call('UNLINK', SCRATCH)
redis.call('PEXPIRE', filter, ARGV[3])
header[FILTER_SCALE] = -header[FILTER_SCALE]
redis.call('HSET', key, HEADER, packHeader(header))
return 1
