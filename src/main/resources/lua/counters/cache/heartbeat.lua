#!lua flags=allow-oom
-- Says that a gateway of the partition's owner is alive, which keeps other databases away.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  zset    the owner's gateways that have not stopped, by the time of their last heartbeat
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
-- A gateway of version 0.1 may have built a roster, which would lack the targets that we write.
redis.call('HSET', STATE, 'roster', 0)
return 1
