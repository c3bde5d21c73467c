#!lua flags=allow-oom
-- Picks the clean targets from those that a scan has found, and drops any of older epochs.
--
-- KEYS     the state, the stream, the scratch key and the targets (see lib/target.lua)
--
-- Reply: {position from 0, header} for each clean target; or nil if the epoch is invalid

--#include partition
--#include target

local state = validState()
if not state then
  return nil
end

local cleanTargets = {}
for at = 1, TARGETS do
  local key = KEYS[BEFORE_TARGETS + at]
  local packed = redis.pcall('HGET', key, HEADER)
  local header = unpackHeader(packed, state)
  if not header then
    dropTarget(key)
  elseif header[COVERAGE] ~= PLACEHOLDER and header[LAST_ENTRY] <= state.stored then
    cleanTargets[#cleanTargets + 1] = {at - 1, packed}
  end
end
return cleanTargets
