#!lua
-- Starts to build Bloom filters of targets' members. New members are added to each from now on, but
-- it is not used until finish_filter.lua has added those that PostgreSQL holds.
--
-- KEYS     the state, the stream, the scratch key and the targets (see lib/target.lua)
-- ARGV[1]  packed: for each target, its filter's scale
-- ARGV[2]  a name for this build: a 32-bit number other than 0
-- ARGV[3]  how long a build may take, in ms
--
-- Reply, packed: the watermarks, and for each target whether its build began. It does not if the
-- target is not partial, or already has a filter of at least that size, finished or not.

--#include partition
--#include target

local state = validState()

local function begin(key, scale)
  local header, filter = state and readHeader(key, state), filterOf(key)
  if not header or header[COVERAGE] ~= PARTIAL
      or (math.abs(header[FILTER_SCALE]) >= scale and redis.call('EXISTS', filter) == 1) then
    return false
  end
  redis.call('UNLINK', filter)
  redis.call('BITFIELD', filter, 'SET', 'i32', '#' .. digits(2 ^ scale), 0, 'SET', 'i32', 0, ARGV[2])
  redis.call('PEXPIRE', filter, ARGV[3])
  header[FILTER_SCALE] = -scale
  redis.call('HSET', key, HEADER, packHeader(header))
  return true
end

local began = {}
for at, scale in ipairs(cmsgpack.unpack(ARGV[1])) do
  began[at] = begin(KEYS[BEFORE_TARGETS + at], scale)
end
return cmsgpack.pack(watermarksOf(state), unpack(began))
