#!lua flags=allow-oom
-- Looks at cached targets that a scan has found, and drops those of older epochs.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  absent  the scratch key
-- KEYS[4…] hashes  the targets
--
-- Reply: {position from 0, head} for each target that has nothing to store; or nil if the state is
-- untrusted

--#include partition
--#include target

local state = trustedState()
if not state then
  return nil
end

local settled = {}
for at = 1, TARGETS do
  local key = KEYS[BEFORE_TARGETS + at]
  local packed = redis.pcall('HGET', key, HEAD)
  local head = unpackHead(packed, state)
  if not head then
    forget(key)
  elseif head[COVERAGE] ~= STUB and head[LAST] <= state.stored then
    settled[#settled + 1] = {at - 1, packed}
  end
end
return settled
