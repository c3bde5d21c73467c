#!lua flags=allow-oom
-- The second step to a new epoch: puts it to use, once PostgreSQL has recorded it.
--
-- KEYS     the partition's state and its change stream
-- ARGV[1]  the epoch
--
-- Reply: 1, or 0 if it was open already, or is no longer the proposed epoch
--#include partition
local fields = redis.call('HMGET', STATE, 'owner', 'identity', 'epoch', 'open')
if fields[1] ~= OWNER or fields[2] ~= IDENTITY or fields[3] ~= ARGV[1] or fields[4] == '1' then
  return 0
end
redis.call('HSET', STATE, 'open', 1)
return 1
