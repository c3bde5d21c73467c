#!lua flags=allow-oom
-- Ends a round of the drain, all at once: puts PostgreSQL's counts under the cached ones, repairs
-- what was marked, acknowledges and trims the entries, and moves the stored mark.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  absent  the scratch key
-- KEYS[4…] hashes  the targets that were not released
-- ARGV[1]  packed: epoch, round, the new stored mark, whether a change was refused, the number of
--          changes, how many of them were skipped, the entries' ids, and an array for each target:
--            what to do: 0 nothing more, 1 doubt its records, 2 drop it
--            the first and the last of this epoch's entries that touched it, or 0 and 0
--            its head after that last one, or false
--            its counts in PostgreSQL: id, value, revision…
-- ARGV[2]  the TTL of a target with nothing to store, in ms
--
-- Reply: the positions, from 0, of the targets that cannot be put right until a later round has
-- stored more of their entries; or nil if the round is over, and nothing was done

--#include partition
--#include target

local DOUBT, DROP = 1, 2

local epoch, round, stored, refused, changes, skipped, ids, targets = cmsgpack.unpack(ARGV[1])
local state = trustedState()
if not state or state.epoch ~= epoch or state.round ~= round then
  return nil
end
state.committed = stored

-- Returns whether a count was wrong. The heads in the stream lack the correction, so it ends the
-- generation, and none of them is compared again.
local function correct(head, earlier, counts)
  if not (earlier and rebase(head, earlier, counts)) then
    return false
  end
  head[SINCE], head[GENERATION] = state.last, nextGeneration(state)
  return true
end

-- Returns whether the target now has all that PostgreSQL has.
local function settle(key, action, first, last, drainedHead, counts)
  local head = readHead(key, state)
  if not head or head[COVERAGE] == STUB or action == DROP then
    forget(key) -- this also voids a load that is under way
    return true
  end
  -- A target that was loaded while entries of its own were waiting has not seen their members.
  local missedMembers = action == DOUBT or (first > 0 and first <= head[SINCE])
  adoptDecided(head, counts)
  local earlier = head[LAST] <= stored and head or (last > head[SINCE] and unpackHead(drainedHead, state))
  if correct(head, earlier, counts) or missedMembers then
    head[SUSPECT], head[SIEVE] = 1, 0
  end
  local clean = head[LAST] <= stored
  if clean and head[SUSPECT] == 1 then
    forget(key)
    return true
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
    redis.call('PEXPIRE', key, ARGV[2])
  end
  return earlier and head[SUSPECT] == 0
end

local unfinished = {}
for at, target in ipairs(targets) do
  if not settle(KEYS[BEFORE_TARGETS + at], unpack(target)) then
    unfinished[#unfinished + 1] = at - 1
  end
end

if #ids > 0 then
  redis.call('XACK', STREAM, GROUP, unpack(ids))
  local entryEpoch, number = string.match(ids[#ids], '(%d+)-(%d+)')
  redis.call('XTRIM', STREAM, 'MINID', entryEpoch .. '-' .. digits(number + 1))
end
local isEmpty = redis.call('XLEN', STREAM) == 0
local function less(count, drained)
  return digits(isEmpty and 0 or math.max(count - drained, 0))
end
redis.call('HSET', STATE, 'committed', digits(stored), 'stored', digits(stored), 
  'backlog', less(state.backlog, changes), 'skipped', less(state.skipped, skipped),
  'refused', digits(refused and stored or state.refused),
  'generation', digits(state.generation), 'round', digits(round + 1), 'lease', 0)
return unfinished
