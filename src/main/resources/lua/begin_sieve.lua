#!lua
-- Starts a sieve for a partial target. From now on every new member is added to it, and it is used
-- once the members that PostgreSQL holds have been added too.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  absent  the scratch key
-- KEYS[4]  hash    the target
-- ARGV[1]  the size, in words
-- ARGV[2]  a name for this build: a 32-bit number other than 0
-- ARGV[3]  how long a build may take, in ms
--
-- Reply: the mark, packed. It is untrusted if the target is not partial, or has a sieve of more than
-- half that size, finished or not.
--#include partition
--#include target
local key, sieveKey, size = KEYS[4], sieveOf(KEYS[4]), tonumber(ARGV[1])
local state = trustedState()
local packed = redis.call('HGET', key, HEAD)
local head = state and coverageOf(packed, state) == PARTIAL and unpackHead(packed)
if not head or (2 * math.abs(head[SIEVE]) > size and redis.call('EXISTS', sieveKey) == 1) then
  return cmsgpack.pack(markOf(nil))
end

redis.call('UNLINK', sieveKey)
redis.call('BITFIELD', sieveKey, 'SET', 'i32', '#' .. ARGV[1], 0, 'SET', 'i32', 0, ARGV[2])
redis.call('PEXPIRE', sieveKey, ARGV[3])
head[SIEVE] = -size
redis.call('HSET', key, HEAD, packHead(head))
return cmsgpack.pack(markOf(state))
