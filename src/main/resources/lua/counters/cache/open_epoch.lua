#!lua flags=allow-oom
-- The second step to a new epoch, once PostgreSQL has recorded it: lets it answer.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- ARGV[1]  the epoch
--
-- Reply: 1, or 0 if it was open already, or the proposal no longer stands
--#include partition
local fields = redis.call('HMGET', STATE, 'owner', 'identity', 'epoch', 'open')
if fields[1] ~= OWNER or fields[2] ~= IDENTITY or fields[3] ~= ARGV[1] or fields[4] == '1' then
  return 0
end
redis.call('HSET', STATE, 'open', 1)
return 1
