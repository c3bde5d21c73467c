#!lua flags=allow-oom
-- Deletes keys of a partition that has been replaced. The number of partitions may have changed back
-- since the caller looked, so nothing is deleted while the partition has an open epoch or a backlog.
-- Otherwise the cache is not valid, and losing it is harmless.
--
-- KEYS     the state, the stream, and then the keys to delete, which may include those two
--
-- Reply: 1, or 0 if the partition is in use or belongs to another deployment, and nothing was done

--#include partition

local owner, open = unpack(redis.call('HMGET', STATE, 'owner', 'open'))
if open == '1' or redis.call('XLEN', STREAM) > 0 or (owner and deploymentOf(owner) ~= deploymentOf(OWNER)) then
  return 0
end
for at = 3, #KEYS do
  redis.call('UNLINK', KEYS[at])
end
return 1
