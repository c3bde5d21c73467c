#!lua flags=allow-oom
-- Gives targets their TTL back after a commit, where that is all they need. A large round makes
-- several calls before it settles, so that none holds Redis up for long.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  absent  the scratch key
-- KEYS[4…] hashes  targets whose counts, as far as the round moved them, were right
-- ARGV[1]  packed: epoch, round, its last entry, and each target's generation at that point
-- ARGV[2]  the TTL of a target with nothing to store, in ms
--
-- Reply: the positions, from 0, of the targets that have left that generation, and must be settled.
-- If the round is over there are none, and nothing was done.

--#include partition
--#include target

-- Reads only the start of the head. Returns false for one of another generation.
local function lastEntryIn(packed, epoch, generation)
  if not (packed and layouts[#packed]) then
    return false
  end
  local headEpoch, headGeneration, last = struct.unpack('>I7I4I5', packed)
  return headEpoch == epoch and headGeneration == generation and last
end

local epoch, round, committed, generations = cmsgpack.unpack(ARGV[1])
local state = trustedState()
local unsettled = {}
if not state or state.epoch ~= epoch or state.round ~= round then
  return unsettled
end
redis.call('HSET', STATE, 'committed', digits(committed))
for at, generation in ipairs(generations) do
  local key = KEYS[BEFORE_TARGETS + at]
  local last = lastEntryIn(redis.pcall('HGET', key, HEAD), epoch, generation)
  if not last then
    unsettled[#unsettled + 1] = at - 1
  elseif last <= committed then
    redis.call('PEXPIRE', key, ARGV[2])
  end
end
return unsettled
