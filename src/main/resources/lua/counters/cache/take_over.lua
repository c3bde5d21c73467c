#!lua flags=allow-oom
-- Makes the caller's database the partition's owner. The stream is kept, but the epoch ends, so that
-- nothing that was cached for the last owner is shown.
--
-- KEYS     the state, the stream and the set of the owner's gateways (see lib/partition.lua)
-- ARGV[1]  the owner that read_owner.lua returned
-- ARGV[2]  the heartbeats that it returned
-- ARGV[3]  the gateway's id
-- ARGV[4]  its time, in ms since 1970
--
-- Reply: 1 if the caller's database is now the owner; 0 if either value has changed since

--#include partition

local fields = redis.call('HMGET', STATE, 'owner', 'heartbeats')
if fields[1] == OWNER then
  return 1
elseif (fields[1] or '') ~= ARGV[1] or (fields[2] or '0') ~= ARGV[2] then
  return 0
end
redis.call('HSET', STATE, 'owner', OWNER, 'identity', '', 'open', 0)
redis.call('UNLINK', KEYS[3])
redis.call('ZADD', KEYS[3], ARGV[4], ARGV[3])
return 1
