#!lua
-- Answers one event loop's batch of reads and writes: one read and one write for each target, and
-- one stream entry for all of them.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  absent  the scratch key
-- KEYS[4…] hashes  the target of each visit
-- ARGV[1]  the visits, packed. Each is an array:
--            the number of members
--            false, true (PostgreSQL is away: do without facts), or facts about all the members:
--              {generation, counts or false, whole, {member: record}}; counts are id, value, revision…
--            the head's field, and the members' fields
--            each member's hash and mask, for the sieve
--            four numbers for each change: member (from 1, or 0), group, choice, version for a
--              tap; member, 0, counter, delta for an addition
-- ARGV[2]  the same changes in their stored format, which is passed on unread
-- ARGV[3]  the backlog, in changes, at which no more are taken
-- ARGV[4]  the TTL of a target with nothing to store, in ms
--
-- Reply, packed: the mark; then, unless it is untrusted, the changes' verdicts, and two values for
-- each visit:
--   an array of the head and, if it was answered, the members' records (false for none), as they
--     were before the changes
--   true if it was answered; false if facts are needed, and nothing was applied; or, if it was
--     answered without them, an array that says for each member whether it is in doubt
--
-- The entry holds: count, changes, verdicts, and heads (for each visit that applied something, the
-- position of its last change and the head after it). Repeats and losers are logged too, because
-- the cache may be wrong about them.
--#include partition
--#include target
--#include rules
--#include sieve
local MAX_RECORDS = 50000
local STUB_TTL_MS = 10000
local FIELDS = 3
local NOTHING = {}

local state = trustedState()
if not state then
  return cmsgpack.pack(markOf(nil))
end
local call, ttl = redis.call, ARGV[4]
local full = state.backlog >= tonumber(ARGV[3])
local entry, firstGeneration = state.last + 1, state.generation
local verdicts, judged, heads, accepted = {}, 0, {}, 0

-- A miss is not a zero. The stub's generation is the token that a load must come back with.
local function plantStub(key)
  local packed = packHead({state.epoch, STUB, nextGeneration(state), 0, 0, 0, 0, 0, 0})
  call('UNLINK', key, doubtfulOf(key))
  call('HSET', key, HEAD, packed)
  call('PEXPIRE', key, STUB_TTL_MS)
  return packed
end

local function install(key, head, counts, whole, records)
  head[COVERAGE], head[SINCE] = whole and WHOLE or PARTIAL, state.last
  adoptDrained(head, counts, VALUE)
  adoptDecided(head, counts)
  local writes = {HEAD, ''}
  for field, record in pairs(records) do
    writes[#writes + 1] = field
    writes[#writes + 1] = record
  end
  head[SIZE] = #writes / 2 - 1
  writes[2] = packHead(head)
  call('HSET', key, unpack(writes))
  call('PEXPIRE', key, ttl)
end

-- Fills the gaps in `found` from PostgreSQL's records and the doubtful hash.
-- Returns the records of the members that it filled in.
local function complete(found, key, visit, head, stored)
  local members, filled, doubtful = visit[1], {}, NOTHING
  if head[DOUBTFUL_UNTIL] > 0 then
    doubtful = call('HMGET', doubtfulOf(key), unpack(visit, FIELDS + 1, FIELDS + members))
  end
  for member = 1, members do
    if not found[1 + member] then
      local record = stored[visit[FIELDS + member]] or ''
      if doubtful[member] then
        record = merge(record, doubtful[member])
      end
      found[1 + member], filled[member] = record, record
    end
  end
  return filled
end

-- Puts the members' new records into `records`. Returns whether any change must be stored.
local function applyChanges(visit, head, found, records)
  local acceptedBefore = accepted
  for at = FIELDS + 3 * visit[1] + 1, #visit, 4 do
    local verdict, changed = SKIPPED, nil
    if records and not full then
      local member, group = visit[at], visit[at + 1]
      local record = member > 0 and (records[member] or found[1 + member] or '')
      if group > 0 then
        verdict, changed = tap(head, record, group, visit[at + 2], visit[at + 3])
      else
        verdict, changed = add(head, record, visit[at + 2], visit[at + 3])
      end
      if changed then
        records[member] = changed
      end
      if verdict <= BEHIND then
        accepted = accepted + 1
      end
    end
    judged = judged + 1
    verdicts[judged] = verdict
  end
  return accepted > acceptedBefore
end

local function write(key, visit, head, records, inDoubt, changed)
  local writes, size = {HEAD, ''}, 2
  for member, record in pairs(records) do
    if not inDoubt[member] then
      writes[size + 1], writes[size + 2], size = visit[FIELDS + member], record, size + 2
    elseif changed then
      call('HSET', doubtfulOf(key), visit[FIELDS + member], record)
      head[DOUBTFUL_UNTIL] = entry
    end
  end
  local wasClean = head[LAST] <= state.stored
  head[SIZE] = head[SIZE] + size / 2 - 1 -- an overwritten record counts again, until shrink looks
  head[LAST] = changed and entry or head[LAST]
  writes[2] = packHead(head)
  call('HSET', key, unpack(writes))
  if changed then
    heads[#heads + 1] = judged
    heads[#heads + 1] = writes[2]
    if wasClean then
      call('PERSIST', key)
    end
  end
end

local function shrink(key, head)
  head[SIZE] = call('HLEN', key) - 1
  if head[SIZE] > MAX_RECORDS / 2 then
    doubtRecords(state, key, head)
  end
  call('HSET', key, HEAD, packHead(head))
  if head[LAST] <= state.stored then
    call('PEXPIRE', key, ttl)
  end
end

local function isComplete(found)
  for at = 2, #found do
    if not found[at] then
      return false
    end
  end
  return true
end

local function answer(key, visit)
  local lastField, evidence = FIELDS + visit[1], visit[2]
  local found = redis.pcall('HMGET', key, unpack(visit, FIELDS, lastField))
  local coverage = coverageOf(found[1], state)
  if not coverage then
    found, coverage = {plantStub(key)}, STUB
  end
  local known = coverage == WHOLE or (coverage == PARTIAL and isComplete(found))
  if known and #visit == lastField + 2 * visit[1] then
    return found, true
  end

  local head = unpackHead(found[1])
  local facts = evidence ~= true and evidence and evidence[1] == head[GENERATION] and evidence
  if coverage == STUB and facts and facts[2] then
    install(key, head, facts[2], facts[3], facts[4])
    found = call('HMGET', key, unpack(visit, FIELDS, lastField))
    known = head[COVERAGE] == WHOLE or isComplete(found)
  end
  local sieve = head[SIEVE] ~= 0 and readSieve(sieveOf(key), math.abs(head[SIEVE]), visit, lastField + 1)
  known = known or (sieve and head[SIEVE] > 0 and not facts and sievesOut(sieve, found))
  if not known and (head[COVERAGE] == STUB or not (facts or evidence == true)) then
    applyChanges(visit, head, found, nil)
    return {found[1]}, false
  end

  local records = known and {} or complete(found, key, visit, head, facts and facts[4] or NOTHING)
  local inDoubt = NOTHING
  if not (known or facts) then
    inDoubt = {}
    for member = 1, visit[1] do
      inDoubt[member] = records[member] ~= nil
    end
  end
  local changed = applyChanges(visit, head, found, records)
  if changed or (facts and not known) then
    write(key, visit, head, records, inDoubt, changed)
    if sieve then
      addToSieve(sieve, records)
    end
    if head[SIZE] > MAX_RECORDS and head[DOUBTFUL_UNTIL] == 0 then
      shrink(key, head)
    end
  end
  return found, inDoubt == NOTHING or inDoubt
end

local answers = {}
for at, visit in ipairs(cmsgpack.unpack(ARGV[1])) do
  answers[2 * at - 1], answers[2 * at] = answer(KEYS[BEFORE_TARGETS + at], visit)
end

local packedVerdicts = cmsgpack.pack(verdicts)
if accepted > 0 then
  call('XADD', STREAM, digits(state.epoch) .. '-' .. digits(entry),
    'count', digits(judged), 'changes', ARGV[2], 'verdicts', packedVerdicts, 'heads', cmsgpack.pack(heads))
  state.last, state.backlog = entry, state.backlog + judged
end
if accepted > 0 or state.generation > firstGeneration then
  call('HSET', STATE,
    'last', digits(state.last), 'backlog', digits(state.backlog), 'generation', digits(state.generation))
end
return cmsgpack.pack(markOf(state)) .. packedVerdicts .. cmsgpack.pack(answers)
