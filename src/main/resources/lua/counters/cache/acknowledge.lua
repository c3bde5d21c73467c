#!lua flags=allow-oom
-- Acknowledges a stored drain batch. In one atomic step it resyncs the given targets with PostgreSQL,
-- acknowledges and trims the entries, and advances the stored watermark.
--
-- KEYS     the state, the stream, the scratch key and the targets to resync (see lib/target.lua)
-- ARGV[1]  packed: the epoch, the batch's number, the new stored watermark, whether a change was
--          refused, the number of changes, how many of them were not accepted, the entries' ids,
--          and an array for each target:
--            what to do besides correcting counts: 0 nothing, 1 invalidate its members, 2 drop it
--            the batch's first and last entry of this epoch that changed it, or 0 and 0
--            its header after that last entry, or false
--            its counts in PostgreSQL: id, value, revision…
-- ARGV[2]  the TTL of a clean target, in ms
--
-- Reply: the positions, from 0, of the targets that cannot be fully resynced until a later batch has
-- stored more of their entries; or nil if the batch was already over, and nothing was done

--#include partition
--#include stream
--#include target

local INVALIDATE_MEMBERS, DROP = 1, 2

local epoch, batch, stored, refused, changes, skipped, ids, targets = cmsgpack.unpack(ARGV[1])
local state = validState()
if not state or state.epoch ~= epoch or state.batch ~= batch then
  return nil
end
state.committed = stored

-- Returns whether a count was wrong. The headers in the stream lack the correction, so it starts a
-- new generation, which keeps them from being compared again.
local function correctCounts(header, earlier, counts)
  if not (earlier and rebase(header, earlier, counts)) then
    return false
  end
  header[SYNCED_AT], header[GENERATION] = state.last, nextGeneration(state)
  return true
end

-- Returns whether the target now has all that PostgreSQL has.
local function resync(key, action, first, last, drainedHeader, counts)
  local header = readHeader(key, state)
  if not header or header[COVERAGE] == PLACEHOLDER or action == DROP then
    dropTarget(key) -- this also cancels the lease of any fill that is under way
    return true
  end
  -- If the target was loaded while its own entries were waiting, the load missed their members.
  local missedMembers = action == INVALIDATE_MEMBERS or (first > 0 and first <= header[SYNCED_AT])
  adoptDecidedCounts(header, counts)
  local earlier = header[LAST_ENTRY] <= stored and header
    or (last > header[SYNCED_AT] and unpackHeader(drainedHeader, state))
  if correctCounts(header, earlier, counts) or missedMembers then
    header[STALE_MEMBERS], header[FILTER_SCALE] = 1, 0
  end
  local clean = header[LAST_ENTRY] <= stored
  if clean and header[STALE_MEMBERS] == 1 then
    dropTarget(key)
    return true
  end
  if header[OVERLAY_UNTIL] > 0 and header[OVERLAY_UNTIL] <= stored then
    redis.call('UNLINK', overlayOf(key))
    header[OVERLAY_UNTIL], header[GENERATION] = 0, nextGeneration(state)
  end
  if header[STALE_MEMBERS] == 1 and header[OVERLAY_UNTIL] == 0 then
    invalidateMembers(state, key, header)
  end
  redis.call('HSET', key, HEADER, packHeader(header))
  if clean then
    redis.call('PEXPIRE', key, ARGV[2])
  end
  return earlier and header[STALE_MEMBERS] == 0
end

local unfinished = {}
for at, target in ipairs(targets) do
  if not resync(KEYS[BEFORE_TARGETS + at], unpack(target)) then
    unfinished[#unfinished + 1] = at - 1
  end
end

if #ids > 0 then
  removeEntries(ids)
end
local isEmpty = redis.call('XLEN', STREAM) == 0
local function remaining(count, drained)
  return digits(isEmpty and 0 or math.max(count - drained, 0))
end
redis.call('HSET', STATE, 'committed', digits(stored), 'stored', digits(stored),
  'backlog', remaining(state.backlog, changes), 'skipped', remaining(state.skipped, skipped),
  'refused', digits(refused and stored or state.refused),
  'generation', digits(state.generation), 'round', digits(batch + 1), 'lease', 0)
return unfinished
