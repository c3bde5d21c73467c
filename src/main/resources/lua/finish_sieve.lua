#!lua
-- Adds what PostgreSQL holds to a sieve, and puts it to use.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  absent  the scratch key
-- KEYS[4]  hash    the target whose members it is for; left out for the roster
-- ARGV[1]  the name of the build
-- ARGV[2]  the bits to add, laid out as the sieve is
-- ARGV[3]  the sieve's TTL, in ms
--
-- Reply: 1, or 0 if the build was voided by a repair, an eviction, an epoch or another build

--#include partition
--#include target
--#include sieve
--#include building

local key, scale, setScale = sieveInHand(trustedState())
if not key or scale >= 0 or redis.call('BITFIELD_RO', key, 'GET', 'i32', 0)[1] ~= tonumber(ARGV[1]) then
  return 0
end
redis.call('SET', SCRATCH, ARGV[2])
redis.call('BITOP', 'OR', key, key, SCRATCH)
redis.call('UNLINK', SCRATCH)
redis.call('PEXPIRE', key, ARGV[3])
setScale(-scale)
return 1
