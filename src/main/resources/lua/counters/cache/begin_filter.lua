#!lua
-- Starts a sieve of a target's members. From now on every new member is added to it, and it is used
-- once those that PostgreSQL holds have been added too.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  absent  the scratch key
-- KEYS[4…] hashes  the target, as target.lua lists it
-- ARGV[1]  its scale
-- ARGV[2]  a name for this build: a 32-bit number other than 0
-- ARGV[3]  how long a build may take, in ms
--
-- Reply: the mark, packed. It is untrusted if the target is not partial, or if there is a sieve of
-- at least that size, finished or not.

--#include partition
--#include target

local state, key, wanted = trustedState(), KEYS[BEFORE_TARGETS + 1], tonumber(ARGV[1])
local head, sieve = state and readHead(key, state), sieveOf(key)
if not head or head[COVERAGE] ~= PARTIAL or (math.abs(head[SIEVE]) >= wanted and redis.call('EXISTS', sieve) == 1) then
  return cmsgpack.pack(markOf(nil))
end

redis.call('UNLINK', sieve)
redis.call('BITFIELD', sieve, 'SET', 'i32', '#' .. digits(2 ^ wanted), 0, 'SET', 'i32', 0, ARGV[2])
redis.call('PEXPIRE', sieve, ARGV[3])
head[SIEVE] = -wanted
redis.call('HSET', key, HEAD, packHead(head))
return cmsgpack.pack(markOf(state))
