#!lua
-- Answers one event loop's batch of reads and writes: one read and one write for each target, and
-- one stream entry for all of them.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  absent  the scratch key
-- KEYS[4…] hashes  the target of each visit
-- ARGV[1]  the visits, packed in one flat array, because each table costs Lua an allocation. Each is:
--            the number of members, and the number of changes
--            false, true (PostgreSQL is away: do without facts), or facts about all the members:
--              {token, whole, records: {field: record}, and if they were read, counts: id, value, revision…}
--            the members' fields
--            for each change, its member (from 1, or 0), and then either a choice and a reaction,
--              or a counter and a delta
-- ARGV[2]  for each visit, the prints of its members
-- ARGV[3]  the same changes in their stored format, which is passed on unread
-- ARGV[4]  the backlog, in changes, at which no more are taken
-- ARGV[5]  the TTL of a target with nothing to store, in ms
-- ARGV[6]  when the gateway sent the call, in microseconds since 1970
--
-- Reply, packed: the mark; then, unless it is untrusted, the changes' verdicts, and a flat array with
-- for each visit:
--   its head, as it was before the changes
--   false if facts are needed, and nothing was applied; true if it was answered; or, if it was
--     answered without them, an array that says for each member whether it is in doubt
--   if it was answered, each member's record before the changes, or false for none
--
-- The entry holds: count, changes, verdicts, heads (for each visit that applied something, the
-- position of its last change and the head after it), and sent. Repeats and losers are logged too,
-- because the cache may be wrong about them.

--#include partition
--#include target
--#include rules
--#include bloom_filter
--#include misses

local MAX_RECORDS = 50000
local NOTHING = {}

local state = trustedState()
if not state then
  return cmsgpack.pack(markOf(nil))
end

local call, try, type, unpack = redis.call, redis.pcall, type, unpack
local input, prints, ttl = cmsgpack.unpack(ARGV[1]), ARGV[2], ARGV[5]
local full = state.backlog >= tonumber(ARGV[4])
local entry, firstGeneration = state.last + 1, state.generation
local answers, verdicts, heads = {}, {}, {}
local answered, judged, accepted = 0, 0, 0

-- The visit in hand. Its fields follow input[fields], and its prints follow `printed` others.
local key, members, changes, evidence, fields
local printed = 0
-- The fields and records that it has yet to write.
local writes, written = {}, 0

-- Returns the head, and a list of the head and the members' records.
local function fetch()
  if members == 0 then
    return try('HGET', key, HEAD), NOTHING
  end
  local found = try('HMGET', key, HEAD, unpack(input, fields + 1, fields + members))
  return found[1], found
end

local function keep(member, record)
  writes[written + 1], writes[written + 2], written = input[fields + member], record, written + 2
end

local function skipChanges()
  for at = judged + 1, judged + changes do
    verdicts[at] = SKIPPED
  end
  judged = judged + changes
end

-- Returns whether any change must be stored.
local function applyChanges(head, found, inDoubt, sieve)
  local acceptedBefore, newcomers = accepted, sieve and {}
  for at = fields + members + 1, fields + members + 3 * changes, 3 do
    local member, what = input[at], input[at + 2]
    local rule = type(what) == 'string' and tap or add
    local verdict, record = rule(head, member > 0 and (found[1 + member] or ''), input[at + 1], what)
    if record then
      found[1 + member] = record
      if inDoubt[member] then
        call('HSET', doubtfulOf(key), input[fields + member], record)
        head[DOUBTFUL_UNTIL] = entry
      else
        keep(member, record)
      end
      if sieve then
        newcomers[#newcomers + 1] = member
      end
    end
    judged, accepted = judged + 1, verdict <= BEHIND and accepted + 1 or accepted
    verdicts[judged] = verdict
  end
  if sieve and #newcomers > 0 then
    addToSieve(sieve, newcomers)
  end
  return accepted > acceptedBefore
end

local function shrink(head)
  head[SIZE] = call('HLEN', key) - 1
  if head[SIZE] > MAX_RECORDS / 2 then
    doubtRecords(state, key, head)
  end
  call('HSET', key, HEAD, packHead(head))
  if head[LAST] <= state.committed then
    call('PEXPIRE', key, ttl)
  end
end

local function write(head, changed)
  local wasClean = head[LAST] <= state.committed
  local size = head[SIZE] + written / 2 -- an overwritten record counts again, until shrink looks
  head[SIZE], head[LAST] = size < 65535 and size or 65535, changed and entry or head[LAST]
  local packed = packHead(head)
  call('HSET', key, HEAD, packed, unpack(writes, 1, written))
  written = 0
  if changed then
    local at = #heads
    heads[at + 1], heads[at + 2] = judged, packed
    if wasClean then
      call('PERSIST', key)
    end
  end
  if size > MAX_RECORDS and head[DOUBTFUL_UNTIL] == 0 then
    shrink(head)
  end
end

local function answer(packed, head, found, inDoubt, sieve)
  answers[answered + 1], answers[answered + 2] = packed, inDoubt == NOTHING or inDoubt
  for member = 1, members do
    answers[answered + 2 + member] = found[1 + member]
  end
  answered = answered + 2 + members
  local changed = false
  if full then
    skipChanges()
  else
    changed = applyChanges(head, found, inDoubt, sieve)
  end
  if changed or written > 0 then
    write(head, changed)
  end
end

local function askForFacts(packed)
  answers[answered + 1], answers[answered + 2], answered = packed, false, answered + 2
  skipChanges()
end

local function answerPartial(packed, head, found, facts)
  local sieve = members > 0 and head[SIEVE] ~= 0 and readSieve(sieveOf(key), head[SIEVE], prints, printed, members)
  if knowsAll(found, not facts and sieve) then
    return answer(packed, head, found, NOTHING, sieve)
  elseif not facts and evidence ~= true then
    return askForFacts(packed)
  end
  local named = {unpack(input, fields + 1, fields + members)}
  local gaps = fillGaps(key, head, found, named, facts and facts.records or NOTHING)
  for member = 1, facts and members or 0 do
    if gaps[member] then
      keep(member, found[1 + member])
    end
  end
  answer(packed, head, found, facts and NOTHING or gaps, sieve)
end

local function visit()
  local packed, found = fetch()
  local head = unpackHead(packed, state)
  if not head then
    plant(state, key)
    return visit()
  elseif head[COVERAGE] == WHOLE then
    return answer(packed, head, found, NOTHING, false)
  end
  local facts = evidence and factsIn(evidence, head)
  if head[COVERAGE] == PARTIAL then
    answerPartial(packed, head, found, facts)
  elseif facts and facts.counts then
    install(state, key, head, facts, ttl)
    visit()
  else
    askForFacts(packed)
  end
end

local from = 1
for at = BEFORE_TARGETS + 1, BEFORE_TARGETS + TARGETS do
  key, members, changes, evidence, fields = KEYS[at], input[from], input[from + 1], input[from + 2], from + 2
  visit()
  from, printed = from + 3 + members + 3 * changes, printed + members
end

local packedVerdicts = cmsgpack.pack(verdicts)
if accepted > 0 then
  call('XADD', STREAM, digits(state.epoch) .. '-' .. digits(entry),
    'count', digits(judged), 'changes', ARGV[3], 'verdicts', packedVerdicts, 'heads', cmsgpack.pack(heads),
    'sent', ARGV[6])
  state.last, state.backlog, state.skipped = entry, state.backlog + judged, state.skipped + judged - accepted
end
if accepted > 0 or state.generation ~= firstGeneration then
  call('HSET', STATE, 'last', digits(state.last), 'backlog', digits(state.backlog),
    'skipped', digits(state.skipped), 'generation', digits(state.generation))
end
return cmsgpack.pack(markOf(state)) .. packedVerdicts .. cmsgpack.pack(answers)
