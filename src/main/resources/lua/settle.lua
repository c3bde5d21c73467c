#!lua flags=allow-oom
-- Ends a round of the drain, all at once: puts PostgreSQL's counts under the cached ones, repairs
-- what was marked, acknowledges and trims the entries, and moves the stored mark.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  absent  the scratch key
-- KEYS[4…] hashes  the targets
-- ARGV[1]  packed: epoch, round, the new stored mark, whether a change was refused, the number of
--          changes, the entries' ids, and an array with three values for each target:
--            its head after the last of this epoch's entries that touched it, or false
--            whether that head is right as it is
--            packed again, because it is seldom needed: what to do (0 nothing more, 1 doubt its
--              records, 2 drop it); the first and the last of those entries, or 0 and 0; and its
--              counts in PostgreSQL: id, value, revision…
-- ARGV[2]  the TTL of a target with nothing to store, in ms
--
-- Reply: 1, or 0 if the round is over, and nothing was done
--#include partition
--#include target
local DOUBT, DROP = 1, 2

local epoch, round, stored, refused, changes, ids, targets = cmsgpack.unpack(ARGV[1])
local state = trustedState()
if not state or state.epoch ~= epoch or state.round ~= round then
  return 0
end
state.stored = stored

-- Afterwards callers see PostgreSQL's count, plus what was applied after the stored entries.
local function setDrifts(head, drainedHead, counts)
  adoptDrained(head, counts, DRIFT)
  for from = COUNTS, #drainedHead, PER_COUNT do
    if drainedHead[from + REVISION] == 0 then
      local at = countIn(head, drainedHead[from]) + DRIFT
      head[at] = head[at] - drainedHead[from + VALUE]
    end
  end
end

local function settle(key, packed, drainedHead, action, first, last, counts)
  if (coverageOf(packed, state) or STUB) == STUB or action == DROP then
    return forget(key) -- this also voids a load that is under way
  end
  local head = unpackHead(packed)

  -- A target that was loaded while entries of its own were waiting has not seen their members.
  if action == DOUBT or (first > 0 and first <= head[SINCE]) then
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

  adoptDecided(head, counts)
  -- If neither holds, the other counts wait for the round that stores the target's next entry.
  if clean then
    adoptDrained(head, counts, VALUE)
  elseif last > head[SINCE] then
    setDrifts(head, unpackHead(drainedHead), counts)
  end
  local settled = packHead(head)
  if settled ~= packed then
    redis.call('HSET', key, HEAD, settled)
  end
  if clean then
    redis.call('PEXPIRE', key, ARGV[2])
  end
end

for at = 1, #targets / 3 do
  local key, drainedHead = KEYS[BEFORE_TARGETS + at], targets[3 * at - 2]
  local packed = redis.pcall('HGET', key, HEAD)
  if targets[3 * at - 1] and packed == drainedHead then
    redis.call('PEXPIRE', key, ARGV[2])
  else
    settle(key, packed, drainedHead, cmsgpack.unpack(targets[3 * at]))
  end
end

if #ids > 0 then
  redis.call('XACK', STREAM, GROUP, unpack(ids))
  local entryEpoch, number = string.match(ids[#ids], '(%d+)-(%d+)')
  redis.call('XTRIM', STREAM, 'MINID', entryEpoch .. '-' .. digits(number + 1))
end
local backlog = redis.call('XLEN', STREAM) == 0 and 0 or math.max(state.backlog - changes, 0)
redis.call('HSET', STATE, 'stored', digits(stored), 'backlog', digits(backlog),
  'refused', digits(refused and stored or state.refused),
  'generation', digits(state.generation), 'round', digits(round + 1), 'lease', 0)
return 1
