#!lua
-- Adds PostgreSQL's members to a sieve, and puts it to use.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  absent  the scratch key
-- KEYS[4]  hash    the target
-- ARGV[1]  the name of the build
-- ARGV[2]  the members' bits, laid out as the sieve is
-- ARGV[3]  the sieve's TTL, in ms
--
-- Reply: 1, or 0 if the build was voided by a repair, an eviction or another build
--#include partition
--#include target
local key, sieveKey = KEYS[4], sieveOf(KEYS[4])
local state = trustedState()
local packed = redis.call('HGET', key, HEAD)
local head = state and coverageOf(packed, state) and unpackHead(packed)
if not head or head[SIEVE] >= 0 or redis.call('BITFIELD_RO', sieveKey, 'GET', 'i32', 0)[1] ~= tonumber(ARGV[1]) then
  return 0
end

redis.call('SET', SCRATCH, ARGV[2])
redis.call('BITOP', 'OR', sieveKey, sieveKey, SCRATCH)
redis.call('UNLINK', SCRATCH)
redis.call('PEXPIRE', sieveKey, ARGV[3])
head[SIEVE] = -head[SIEVE]
redis.call('HSET', key, HEAD, packHead(head))
return 1
