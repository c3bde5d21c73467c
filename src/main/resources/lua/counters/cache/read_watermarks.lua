#!lua flags=no-writes
-- Reads how far a partition's stream has been written and stored.
--
-- KEYS     the partition's state and its change stream
--
-- Reply: the watermarks, packed. They include the backlog even if the epoch is invalid, unless the
-- partition belongs to another deployment.
--#include partition
local BACKLOG = 5

local watermarks = watermarksOf(validState())
local owner, backlog, skipped = unpack(redis.call('HMGET', STATE, 'owner', 'backlog', 'skipped'))
if not owner or deploymentOf(owner) == deploymentOf(OWNER) then
  -- The count starts again at 0 if the state is lost and the stream is not.
  watermarks[BACKLOG] = math.max((backlog or 0) - (skipped or 0), redis.call('XLEN', STREAM))
end
return cmsgpack.pack(watermarks)
