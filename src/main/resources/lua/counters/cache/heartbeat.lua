#!lua flags=allow-oom
-- Records that a gateway of the partition's owner is alive, which keeps other databases away.
--
-- KEYS     the state, the stream and the set of the owner's gateways (see lib/partition.lua)
-- ARGV[1]  the gateway's id
-- ARGV[2]  its time, in ms since 1970
--
-- Reply: 1, or 0 if the caller's database is not the owner, and nothing was done

--#include partition

local FORGET_AFTER_MS = 3600000

if redis.call('HGET', STATE, 'owner') ~= OWNER then
  return 0
end
redis.call('HINCRBY', STATE, 'heartbeats', 1)
redis.call('ZADD', KEYS[3], ARGV[2], ARGV[1])
redis.call('ZREMRANGEBYSCORE', KEYS[3], '-inf', digits(ARGV[2] - FORGET_AFTER_MS))
-- A gateway of version 0.1 may have built a "roster" of targets, which lacks those that we write.
redis.call('HSET', STATE, 'roster', 0)
return 1
