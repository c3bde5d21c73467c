#!lua
-- Starts to build a Bloom filter of a target's members. New members are added to it from now on,
-- but it is not used until finish_filter.lua has added those that PostgreSQL holds.
--
-- KEYS     the state, the stream, the scratch key and one target (see lib/target.lua)
-- ARGV[1]  the filter's scale
-- ARGV[2]  a name for this build: a 32-bit number other than 0
-- ARGV[3]  how long a build may take, in ms
--
-- Reply: the watermarks, packed. They are invalid if the target is not partial, or already has a
-- filter of at least that size, finished or not.

--#include partition
--#include target

local state, key, wanted = validState(), KEYS[BEFORE_TARGETS + 1], tonumber(ARGV[1])
local header, filter = state and readHeader(key, state), filterOf(key)
if not header or header[COVERAGE] ~= PARTIAL
    or (math.abs(header[FILTER_SCALE]) >= wanted and redis.call('EXISTS', filter) == 1) then
  return cmsgpack.pack(watermarksOf(nil))
end

redis.call('UNLINK', filter)
redis.call('BITFIELD', filter, 'SET', 'i32', '#' .. digits(2 ^ wanted), 0, 'SET', 'i32', 0, ARGV[2])
redis.call('PEXPIRE', filter, ARGV[3])
header[FILTER_SCALE] = -wanted
redis.call('HSET', key, HEADER, packHeader(header))
return cmsgpack.pack(watermarksOf(state))
