#!lua flags=no-writes
-- Tells how far a partition is stored.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
--
-- Reply, packed: the mark
--#include partition
local state = trustedState()
if state then
  -- The count starts again at 0 if the state is lost and the stream is not.
  state.backlog = math.max(state.backlog, redis.call('XLEN', STREAM))
end
return cmsgpack.pack(markOf(state))
