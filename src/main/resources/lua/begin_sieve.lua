#!lua
-- Starts a sieve. From now on everything new is added to it, and it is used once what PostgreSQL
-- holds has been added too.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  absent  the scratch key
-- KEYS[4]  hash    the target whose members it is for; left out for the roster
-- ARGV[1]  its scale
-- ARGV[2]  a name for this build: a 32-bit number other than 0
-- ARGV[3]  how long a build may take, in ms
--
-- Reply: the mark, packed. It is untrusted if the target is not partial, or if there is a sieve of
-- at least that size, finished or not.

--#include partition
--#include target
--#include sieve
--#include building

local state, wanted = trustedState(), tonumber(ARGV[1])
local key, scale, setScale = sieveInHand(state)
if not key or (math.abs(scale) >= wanted and redis.call('EXISTS', key) == 1) then
  return cmsgpack.pack(markOf(nil))
end
redis.call('UNLINK', key)
redis.call('BITFIELD', key, 'SET', 'i32', '#' .. digits(2 ^ wanted), 0, 'SET', 'i32', 0, ARGV[2])
redis.call('PEXPIRE', key, ARGV[3])
setScale(-wanted)
return cmsgpack.pack(markOf(state))
