#!lua flags=no-writes
-- Tells how far a partition is stored.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
--
-- Reply, packed: the mark. Its backlog is there even if the state is untrusted, unless that belongs
-- to another deployment.
--#include partition
local BACKLOG = 5

local function deploymentOf(owner)
  return string.match(owner, '^[^/]*')
end

local mark = markOf(trustedState())
local owner, backlog, skipped = unpack(redis.call('HMGET', STATE, 'owner', 'backlog', 'skipped'))
if not owner or deploymentOf(owner) == deploymentOf(OWNER) then
  -- The count starts again at 0 if the state is lost and the stream is not.
  mark[BACKLOG] = math.max((backlog or 0) - (skipped or 0), redis.call('XLEN', STREAM))
end
return cmsgpack.pack(mark)
