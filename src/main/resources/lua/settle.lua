#!lua flags=allow-oom
-- Ends a round of the drain, all at once: puts PostgreSQL's counts under the cached ones, repairs
-- what was marked, acknowledges and trims the entries, and moves the stored mark.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  absent  the scratch key
-- KEYS[4…] hashes  the targets that were not released
-- ARGV[1]  packed: epoch, round, the new stored mark, whether a change was refused, the number of
--          changes, the entries' ids, and an array for each target:
--            what to do: 0 nothing more, 1 doubt its records, 2 drop it
--            the first and the last of this epoch's entries that touched it, or 0 and 0
--            its head after that last one, or false
--            its counts in PostgreSQL: id, value, revision…
-- ARGV[2]  the targets' prints
-- ARGV[3]  the TTL of a target with nothing to store, in ms
--
-- Reply: 1, or 0 if the round is over, and nothing was done

--#include partition
--#include target
--#include sieve

local DOUBT, DROP = 1, 2

local epoch, round, stored, refused, changes, ids, targets = cmsgpack.unpack(ARGV[1])
local state = trustedState()
if not state or state.epoch ~= epoch or state.round ~= round then
  return 0
end
state.committed = stored

-- Returns whether a count was wrong. The heads in the stream lack the correction, so it ends the
-- generation, and none of them is compared again.
local function correct(head, drainedHead, last, counts)
  local earlier = head[LAST] <= stored and head or (last > head[SINCE] and unpackHead(drainedHead, state))
  if not (earlier and rebase(head, earlier, counts)) then
    return false
  end
  head[SINCE], head[GENERATION] = state.last, nextGeneration(state)
  return true
end

local function settle(key, action, first, last, drainedHead, counts)
  local head = readHead(key, state)
  if not head or head[COVERAGE] == STUB or action == DROP then
    return forget(key) -- this also voids a load that is under way
  end
  -- A target that was loaded while entries of its own were waiting has not seen their members.
  local missedMembers = action == DOUBT or (first > 0 and first <= head[SINCE])
  adoptDecided(head, counts)
  if correct(head, drainedHead, last, counts) or missedMembers then
    head[SUSPECT], head[SIEVE] = 1, 0
  end
  local clean = head[LAST] <= stored
  if clean and head[SUSPECT] == 1 then
    return forget(key)
  end
  if head[DOUBTFUL_UNTIL] > 0 and head[DOUBTFUL_UNTIL] <= stored then
    redis.call('UNLINK', doubtfulOf(key))
    head[DOUBTFUL_UNTIL], head[GENERATION] = 0, nextGeneration(state)
  end
  if head[SUSPECT] == 1 and head[DOUBTFUL_UNTIL] == 0 then
    doubtRecords(state, key, head)
  end
  redis.call('HSET', key, HEAD, packHead(head))
  if clean then
    redis.call('PEXPIRE', key, ARGV[3])
  end
end

for at, target in ipairs(targets) do
  enrol(state, ARGV[2], at - 1)
  settle(KEYS[BEFORE_TARGETS + at], unpack(target))
end

if #ids > 0 then
  redis.call('XACK', STREAM, GROUP, unpack(ids))
  local entryEpoch, number = string.match(ids[#ids], '(%d+)-(%d+)')
  redis.call('XTRIM', STREAM, 'MINID', entryEpoch .. '-' .. digits(number + 1))
end
local backlog = redis.call('XLEN', STREAM) == 0 and 0 or math.max(state.backlog - changes, 0)
redis.call('HSET', STATE, 'committed', digits(stored), 'stored', digits(stored), 'backlog', digits(backlog),
  'refused', digits(refused and stored or state.refused),
  'generation', digits(state.generation), 'round', digits(round + 1), 'lease', 0)
return 1
