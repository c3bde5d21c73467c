#!lua
-- Runs one event loop's batch of reads and writes. It reads and writes each target once, and appends
-- one stream entry for the whole batch.
--
-- KEYS     the state, the stream, the scratch key and the targets (see lib/target.lua)
-- ARGV[1]  packed as one flat array, because each table costs Lua an allocation. For each target:
--            the number of members, and the number of changes
--            the cache fill: false for none, true if PostgreSQL is unavailable, or a snapshot that
--              covers the members: {lease, complete, records: {field: record}, counts (if read)}
--            the members' fields
--            for each change, its actor (see lib/rules.lua), its member (from 1, or 0 for none), and
--              then either a choice and a reaction, or a counter and a delta
-- ARGV[2]  the Bloom hashes of all the members, in the same order
-- ARGV[3]  the same changes as ChangeCodec encodes them, which go into the entry unread
-- ARGV[4]  the backlog, in changes, at which no more are accepted
-- ARGV[5]  the TTL of a clean target, in ms
-- ARGV[6]  when the gateway sent the call, in microseconds since 1970
--
-- Reply, packed: the watermarks. If they are valid, the status of each change follows, and then a
-- flat array with, for each target:
--   its header from before the changes
--   false for a miss, where nothing was applied; true for a hit; or, for a hit that had to do without
--     PostgreSQL, an array that says for each member whether it is unknown
--   for a hit, each member's record from before the changes, or false for none
--
-- The entry's fields are count, changes, verdicts (the statuses), heads (for each changed target, the
-- position of its last change and its new header) and sent. Repeats and superseded taps go into the
-- entry too, because the cache may be wrong about them.

--#include partition
--#include target
--#include rules
--#include bloom_filter
--#include misses

local MAX_RECORDS = 50000
local NOTHING = {}

local state = validState()
if not state then
  return cmsgpack.pack(watermarksOf(nil))
end

local call, try, type, unpack = redis.call, redis.pcall, type, unpack
local input, hashes, ttl = cmsgpack.unpack(ARGV[1]), ARGV[2], ARGV[5]
local full = state.backlog >= tonumber(ARGV[4])
local entry, firstGeneration = state.last + 1, state.generation
local answers, statuses, headers = {}, {}, {}
local answered, processed, accepted = 0, 0, 0

-- The current target. Its fields follow input[fields], and its hashes follow `hashOffset` others.
local key, filterKey, members, changes, fill, fields
local hashOffset = 0
-- The fields and records that have yet to be written to it.
local writes, written = {}, 0

-- Returns the header, and a list of the header and the members' records.
local function fetch()
  if members == 0 then
    return try('HGET', key, HEADER), NOTHING
  end
  local found = try('HMGET', key, HEADER, unpack(input, fields + 1, fields + members))
  return found[1], found
end

local function queueWrite(member, record)
  writes[written + 1], writes[written + 2], written = input[fields + member], record, written + 2
end

local function skipChanges()
  for at = processed + 1, processed + changes do
    statuses[at] = SKIPPED
  end
  processed = processed + changes
end

-- Returns whether any change must be stored.
local function applyChanges(header, found, unknown, filter)
  local acceptedBefore, newcomers, access = accepted, filter and {}, changes > 0 and accessOf(header)
  for at = fields + members + 1, fields + members + 4 * changes, 4 do
    local member, operand = input[at + 1], input[at + 3]
    local status, record = REFUSED, nil
    if access == 0 or not refuses(access, input[at]) then
      local rule = type(operand) == 'string' and applyTap or applyIncrement
      status, record = rule(header, member > 0 and (found[1 + member] or ''), input[at + 2], operand)
    end
    if record then
      found[1 + member] = record
      if unknown[member] then
        call('HSET', overlayOf(key), input[fields + member], record)
        header[OVERLAY_UNTIL] = entry
      else
        queueWrite(member, record)
      end
      if filter then
        newcomers[#newcomers + 1] = member
      end
    end
    processed, accepted = processed + 1, status <= SUPERSEDED and accepted + 1 or accepted
    statuses[processed] = status
  end
  if filter and #newcomers > 0 then
    addToFilter(filter, newcomers)
  end
  return accepted > acceptedBefore
end

local function shrink(header)
  header[SIZE], header[GENERATION] = call('HLEN', key) - 1, nextGeneration(state)
  if header[SIZE] > MAX_RECORDS / 2 then
    invalidateMembers(state, key, header)
  end
  call('HSET', key, HEADER, packHeader(header))
  if header[LAST_ENTRY] <= state.committed then
    call('PEXPIRE', key, ttl)
  end
end

local function write(header, changed)
  local wasClean = header[LAST_ENTRY] <= state.committed
  header[LAST_ENTRY] = changed and entry or header[LAST_ENTRY]
  local memberHashes = written > 0 and string.sub(hashes, 8 * hashOffset + 1, 8 * (hashOffset + members))
  local packed = writeTarget(key, header, writes, written, memberHashes)
  written = 0
  if changed then
    local at = #headers
    headers[at + 1], headers[at + 2] = processed, packed
    if wasClean then
      call('PERSIST', key)
    end
  end
  if header[SIZE] > MAX_RECORDS and header[OVERLAY_UNTIL] == 0 then
    shrink(header)
  end
end

local function answer(packed, header, found, unknown, filter)
  answers[answered + 1], answers[answered + 2] = packed, unknown == NOTHING or unknown
  for member = 1, members do
    answers[answered + 2 + member] = found[1 + member]
  end
  answered = answered + 2 + members
  local changed = false
  if full then
    skipChanges()
  else
    changed = applyChanges(header, found, unknown, filter)
  end
  if changed or written > 0 then
    write(header, changed)
  end
end

local function answerMiss(packed)
  answers[answered + 1], answers[answered + 2], answered = packed, false, answered + 2
  skipChanges()
end

local function answerPartial(packed, header, found, snapshot)
  local filter = members > 0 and header[FILTER_SCALE] ~= 0
    and readFilter(filterKey, header[FILTER_SCALE], hashes, hashOffset, members)
  if knowsAll(found, not snapshot and filter) then
    return answer(packed, header, found, NOTHING, filter)
  elseif not snapshot and fill ~= true then
    return answerMiss(packed)
  end
  local named = {unpack(input, fields + 1, fields + members)}
  local gaps = fillGaps(key, header, found, named, snapshot and snapshot.records or NOTHING)
  for member = 1, snapshot and members or 0 do
    if gaps[member] then
      queueWrite(member, found[1 + member])
    end
  end
  answer(packed, header, found, snapshot and NOTHING or gaps, filter)
end

local function processTarget()
  local packed, found = fetch()
  local header = unpackHeader(packed, state)
  if not header then
    putPlaceholder(state, key)
    return processTarget()
  elseif header[COVERAGE] == COMPLETE then
    return answer(packed, header, found, NOTHING, false)
  end
  local snapshot = fill and snapshotIn(fill, header)
  if header[COVERAGE] == PARTIAL then
    answerPartial(packed, header, found, snapshot)
  elseif snapshot and snapshot.counts then
    installSnapshot(state, key, header, snapshot, ttl)
    processTarget()
  else
    answerMiss(packed)
  end
end

local from = 1
for at = BEFORE_TARGETS + 1, BEFORE_TARGETS + TARGETS do
  key, filterKey = KEYS[at], KEYS[at + 2 * TARGETS]
  members, changes, fill, fields = input[from], input[from + 1], input[from + 2], from + 2
  processTarget()
  from, hashOffset = from + 3 + members + 4 * changes, hashOffset + members
end

local packedStatuses = cmsgpack.pack(statuses)
if accepted > 0 then
  call('XADD', STREAM, digits(state.epoch) .. '-' .. digits(entry),
    'count', digits(processed), 'changes', ARGV[3], 'verdicts', packedStatuses,
    'heads', cmsgpack.pack(headers), 'sent', ARGV[6])
  state.last, state.backlog = entry, state.backlog + processed
  state.skipped = state.skipped + processed - accepted
end
if accepted > 0 or state.generation ~= firstGeneration then
  call('HSET', STATE, 'last', digits(state.last), 'backlog', digits(state.backlog),
    'skipped', digits(state.skipped), 'generation', digits(state.generation))
end
return cmsgpack.pack(watermarksOf(state)) .. packedStatuses .. cmsgpack.pack(answers)
