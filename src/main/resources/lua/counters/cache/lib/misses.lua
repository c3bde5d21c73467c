-- What a visit does where the cache lacks its target, or some of its members.

local STUB_TTL_MS = '10000'
-- Anyone can ask for ids that do not exist, so those are not kept for long.
local EMPTY_TTL_MS = 120000

-- A miss is not a zero. A stub's generation is the token that a load must come back with.
local function plant(state, key)
  local head = {state.epoch, nextGeneration(state), 0, STUB, state.last, 0, 0, 0, 0}
  redis.call('UNLINK', key, doubtfulOf(key))
  redis.call('HSET', key, HEAD, packHead(head))
  redis.call('PEXPIRE', key, STUB_TTL_MS)
end

-- Returns the facts that a visit brings, if they are from the target's present generation.
local function factsIn(evidence, head)
  return evidence ~= true and evidence.token == head[EPOCH] + head[GENERATION] and evidence
end

local function install(state, key, head, facts, ttl)
  head[COVERAGE], head[SINCE] = facts.whole and WHOLE or PARTIAL, state.last
  adoptDecided(head, facts.counts)
  rebase(head, head, facts.counts)
  local writes = {HEAD, ''}
  for field, record in pairs(facts.records) do
    writes[#writes + 1] = field
    writes[#writes + 1] = record
  end
  head[SIZE] = #writes / 2 - 1
  writes[2] = packHead(head)
  redis.call('HSET', key, unpack(writes))
  redis.call('PEXPIRE', key, #facts.counts > 0 and ttl or math.min(ttl, EMPTY_TTL_MS))
end

-- Whether each member has a record, or is certainly new. `found` is the head and the records.
local function knowsAll(found, sieve)
  for at = 2, #found do
    if not (found[at] or (sieve and sievesOut(sieve, at - 1))) then
      return false
    end
  end
  return true
end

-- Fills the gaps in `found` from PostgreSQL's records and the doubtful hash.
-- Returns for each member whether it was a gap.
local function fillGaps(key, head, found, fields, stored)
  local gaps = {}
  local doubtful = head[DOUBTFUL_UNTIL] > 0 and redis.call('HMGET', doubtfulOf(key), unpack(fields)) or {}
  for member, field in ipairs(fields) do
    gaps[member] = not found[1 + member]
    if gaps[member] then
      local record = stored[field] or ''
      found[1 + member] = doubtful[member] and merge(record, doubtful[member]) or record
    end
  end
  return gaps
end
