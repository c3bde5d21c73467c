-- What apply.lua does when the cache lacks a target, or some of its members.

local PLACEHOLDER_TTL_MS = '10000'
-- Anyone can ask for ids that do not exist, so those are not kept for long.
local EMPTY_TTL_MS = 120000

-- A missing target is not an empty one. The placeholder's epoch and generation make the fill lease.
local function putPlaceholder(state, key)
  local header = {state.epoch, nextGeneration(state), 0, PLACEHOLDER, state.last, 0, 0, 0, 0}
  redis.call('UNLINK', key, overlayOf(key))
  redis.call('HSET', key, HEADER, packHeader(header))
  redis.call('PEXPIRE', key, PLACEHOLDER_TTL_MS)
end

-- Returns the fill's snapshot, but only if its lease is for the target's current generation.
local function snapshotIn(fill, header)
  return fill ~= true and fill.lease == leaseOf(header) and fill
end

local function installSnapshot(state, key, header, snapshot, ttl)
  header[COVERAGE], header[SYNCED_AT] = snapshot.complete and COMPLETE or PARTIAL, state.last
  adoptDecidedCounts(header, snapshot.counts)
  rebase(header, header, snapshot.counts)
  local writes = {}
  for field, record in pairs(snapshot.records) do
    writes[#writes + 1] = field
    writes[#writes + 1] = record
  end
  writeTarget(key, header, writes, #writes)
  redis.call('PEXPIRE', key, #snapshot.counts > 0 and ttl or math.min(ttl, EMPTY_TTL_MS))
end

-- Whether each member has a record, or is certainly new. `found` is the header and the records.
local function knowsAll(found, filter)
  for at = 2, #found do
    if not (found[at] or (filter and isCertainlyNew(filter, at - 1))) then
      return false
    end
  end
  return true
end

-- Fills the gaps in `found` from PostgreSQL's records and the pending overlay.
-- Returns for each member whether it was a gap.
local function fillGaps(key, header, found, fields, stored)
  local gaps = {}
  local overlay = header[OVERLAY_UNTIL] > 0 and redis.call('HMGET', overlayOf(key), unpack(fields)) or {}
  for member, field in ipairs(fields) do
    gaps[member] = not found[1 + member]
    if gaps[member] then
      local record = stored[field] or ''
      found[1 + member] = overlay[member] and mergeRecords(record, overlay[member]) or record
    end
  end
  return gaps
end
