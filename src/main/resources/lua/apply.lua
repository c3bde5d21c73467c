#!lua
-- Answers one event loop's batch of reads and writes: one read and one write for each target, and
-- one stream entry for all of them.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3…] hashes  for each visit, the target and its doubtful hash
-- ARGV[1]  the visits, packed. Each is an array:
--            the number of members
--            false, true (PostgreSQL is away: do without facts), or facts that were asked for:
--              {generation, counts or false, whole, {member: record}}; counts are id, value, id…
--            the head's field, and the members' fields
--            four numbers for each change: member (from 1, or 0), group, choice, version for a
--              tap; member, 0, counter, delta for an addition
-- ARGV[2]  the same changes in their stored format, which is passed on unread
-- ARGV[3]  the backlog, in changes, at which no more are taken
-- ARGV[4]  the TTL of a target with nothing to store, in ms
--
-- Reply, packed: the mark; then, unless it is untrusted, the changes' verdicts and one array for each
-- visit: the head and the members' records (or false) as they were before the changes, and then
--   false           facts are needed, and nothing was applied; or
--   true, member…   the members that are in doubt for lack of facts.
--
-- The entry holds: count, changes, verdicts, and heads (for each visit that applied something, the
-- position of its last change and the head after it). Repeats and losers are logged too, because
-- the cache may be wrong about them.
--#include partition
--#include target
--#include rules
local MAX_RECORDS = 50000
local STUB_TTL_MS = 10000
local FIELDS = 3

local state = trustedState()
if not state then
  return cmsgpack.pack(markOf(nil))
end
local ttl = ARGV[4]
local full = state.backlog >= tonumber(ARGV[3])
local entry, firstGeneration = state.last + 1, state.generation
local verdicts, heads, accepted = {}, {}, 0

-- A miss is not a zero. The stub's generation is the token that a load must come back with.
local function plantStub(key, doubtfulKey)
  local head = {state.epoch, nextGeneration(state), STUB, 0, 0, 0, 0, 0}
  redis.call('UNLINK', key, doubtfulKey)
  redis.call('HSET', key, HEAD, cmsgpack.pack(head))
  redis.call('PEXPIRE', key, STUB_TTL_MS)
  return head
end

local function install(key, head, counts, whole, records)
  head[COVERAGE], head[SINCE] = whole and WHOLE or PARTIAL, state.last
  for from = 1, #counts, 2 do
    local at = countIn(head, counts[from])
    head[at + VALUE], head[at + BASE] = counts[from + 1], counts[from + 1]
  end
  local writes = {HEAD, ''}
  for field, record in pairs(records) do
    if record ~= '' or not whole then
      writes[#writes + 1] = field
      writes[#writes + 1] = record
    end
  end
  head[SIZE] = #writes / 2 - 1
  writes[2] = cmsgpack.pack(head)
  redis.call('HSET', key, unpack(writes))
  redis.call('PEXPIRE', key, ttl)
end

-- Fills the gaps in `found` from the facts, or else from the doubtful hash alone.
-- Returns the members that were learnt and those that stay in doubt, or nil if facts are needed.
local function complete(found, visit, doubtfulKey, head, facts, blind)
  local members, learnt, inDoubt, doubtful = visit[1], {}, {}, nil
  for member = 1, members do
    if not (found[1 + member] or blind or (facts and facts[visit[FIELDS + member]])) then
      return nil
    end
  end
  for member = 1, members do
    if not found[1 + member] then
      doubtful = doubtful or head[DOUBTFUL_UNTIL] == 0 and {}
        or redis.call('HMGET', doubtfulKey, unpack(visit, FIELDS + 1, FIELDS + members))
      local record = merge(blind and '' or facts[visit[FIELDS + member]], doubtful[member])
      found[1 + member] = record
      if blind then
        inDoubt[member] = true
      else
        learnt[member] = record
      end
    end
  end
  return learnt, inDoubt
end

-- Puts the members' new records into `records`. Returns whether any change must be stored.
local function applyChanges(visit, head, found, records)
  local acceptedBefore = accepted
  for at = FIELDS + visit[1] + 1, #visit, 4 do
    local member, group = visit[at], visit[at + 1]
    local record = member > 0 and (records[member] or found[1 + member] or '') or nil
    local verdict, changed = SKIPPED, nil
    if not full and group > 0 then
      verdict, changed = tap(head, record, group, visit[at + 2], visit[at + 3])
    elseif not full then
      verdict, changed = add(head, record, visit[at + 2], visit[at + 3])
    end
    if changed then
      records[member] = changed
    end
    if verdict >= CHANGED and verdict <= BEHIND then
      accepted = accepted + 1
    end
    verdicts[#verdicts + 1] = verdict
  end
  return accepted > acceptedBefore
end

local function write(key, doubtfulKey, visit, head, records, inDoubt, changed)
  local wasClean = head[LAST] <= state.stored
  local writes = {HEAD, ''}
  for member, record in pairs(records) do
    if inDoubt[member] then
      redis.call('HSET', doubtfulKey, visit[FIELDS + member], record)
      head[DOUBTFUL_UNTIL] = entry
    else
      writes[#writes + 1] = visit[FIELDS + member]
      writes[#writes + 1] = record
    end
  end
  head[SIZE] = head[SIZE] + #writes / 2 - 1 -- an overwritten record counts again, which errs safely
  head[LAST] = changed and entry or head[LAST]
  writes[2] = cmsgpack.pack(head)
  redis.call('HSET', key, unpack(writes))
  if changed then
    heads[#heads + 1] = #verdicts
    heads[#heads + 1] = writes[2]
    if wasClean then
      redis.call('PERSIST', key)
    end
  end
end

local function shrink(key, doubtfulKey, head)
  local size = redis.call('HLEN', key) - 1
  if size > MAX_RECORDS / 2 then
    doubtRecords(state, key, doubtfulKey, head)
  else
    head[SIZE] = size
  end
  redis.call('HSET', key, HEAD, cmsgpack.pack(head))
  if head[LAST] <= state.stored then
    redis.call('PEXPIRE', key, ttl)
  end
end

local function askForFacts(found, visit)
  for _ = FIELDS + visit[1] + 1, #visit, 4 do
    verdicts[#verdicts + 1] = SKIPPED
  end
  found[visit[1] + 2] = false
  return found
end

local function answer(key, doubtfulKey, visit)
  local members, evidence = visit[1], visit[2]
  local found = redis.pcall('HMGET', key, unpack(visit, FIELDS, FIELDS + members))
  local head = found[1] and readHead(found[1], state)
  if not head then
    head = plantStub(key, doubtfulKey)
    found = redis.call('HMGET', key, unpack(visit, FIELDS, FIELDS + members))
  end

  local facts = type(evidence) == 'table' and evidence[1] == head[GENERATION] and evidence
  if head[COVERAGE] == STUB then
    if not (facts and facts[2]) then
      return askForFacts(found, visit)
    end
    install(key, head, facts[2], facts[3], facts[4])
    found = redis.call('HMGET', key, unpack(visit, FIELDS, FIELDS + members))
  end

  local records, inDoubt = {}, {}
  if head[COVERAGE] == PARTIAL then
    records, inDoubt = complete(found, visit, doubtfulKey, head, facts and facts[4], evidence == true)
    if not records then
      return askForFacts(found, visit)
    end
  end

  local changed = applyChanges(visit, head, found, records)
  if changed or next(records) then
    write(key, doubtfulKey, visit, head, records, inDoubt, changed)
    if head[SIZE] > MAX_RECORDS and head[DOUBTFUL_UNTIL] == 0 then
      shrink(key, doubtfulKey, head)
    end
  end
  found[members + 2] = true
  for member in pairs(inDoubt) do
    found[#found + 1] = member
  end
  return found
end

local answers = {}
for at, visit in ipairs(cmsgpack.unpack(ARGV[1])) do
  answers[at] = answer(KEYS[2 * at + 1], KEYS[2 * at + 2], visit)
end

local packedVerdicts = cmsgpack.pack(verdicts)
if accepted > 0 then
  redis.call('XADD', STREAM, digits(state.epoch) .. '-' .. digits(entry),
    'count', accepted, 'changes', ARGV[2], 'verdicts', packedVerdicts, 'heads', cmsgpack.pack(heads))
  state.last, state.backlog = entry, state.backlog + accepted
end
if accepted > 0 or state.generation > firstGeneration then
  redis.call('HSET', STATE,
    'last', digits(state.last), 'backlog', digits(state.backlog), 'generation', digits(state.generation))
end
return cmsgpack.pack(markOf(state)) .. packedVerdicts .. cmsgpack.pack(answers)
