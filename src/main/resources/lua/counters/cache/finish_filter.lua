#!lua
-- Adds the members that PostgreSQL holds to a target's sieve, and puts it to use.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  absent  the scratch key
-- KEYS[4…] hashes  the target, as target.lua lists it
-- ARGV[1]  the name of the build
-- ARGV[2]  the bits to add, laid out as the sieve is
-- ARGV[3]  the sieve's TTL, in ms
--
-- Reply: 1, or 0 if the build was voided by a repair, an eviction, an epoch or another build

--#include partition
--#include target

local state, key = trustedState(), KEYS[BEFORE_TARGETS + 1]
local head, sieve = state and readHead(key, state), sieveOf(key)
if not head or head[SIEVE] >= 0 or redis.call('BITFIELD_RO', sieve, 'GET', 'i32', 0)[1] ~= tonumber(ARGV[1]) then
  return 0
end

redis.call('SET', SCRATCH, ARGV[2])
redis.call('BITOP', 'OR', sieve, sieve, SCRATCH)
redis.call('UNLINK', SCRATCH)
redis.call('PEXPIRE', sieve, ARGV[3])
head[SIEVE] = -head[SIEVE]
redis.call('HSET', key, HEAD, packHead(head))
return 1
