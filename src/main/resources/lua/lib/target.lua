-- A cached target is one hash: a head, and a record for each member (a user, or an idempotency key).
-- Records are MessagePack. A user's is group, choice, version for each of their groups; a key's is
-- its delta. An empty record says that PostgreSQL has nothing either.
--
-- Beside it there may be a "doubtful" hash, of records that may be incomplete but may also hold
-- changes that PostgreSQL lacks. They are merged into what PostgreSQL says, and go once drained.
--
-- A target with entries still to be stored has no TTL, so Redis evicts only what PostgreSQL holds.
--
-- A script declares a target's hash alone. The keys beside it share its slot. It also declares the
-- scratch key, which is absent, so that Redis refuses the whole call while that slot migrates.
local HEAD = ''
local SCRATCH, BEFORE_TARGETS = KEYS[3], 3

local function doubtfulOf(key)
  return (string.gsub(key, '}:t:', '}:d:', 1))
end

local function sieveOf(key)
  return (string.gsub(key, '}:t:', '}:s:', 1))
end

local function forget(key)
  redis.call('UNLINK', key, doubtfulOf(key), sieveOf(key))
end

-- The head is a row of little-endian doubles, so that its start can be read without the rest:
local EPOCH = 1          -- under any other epoch the hash counts as absent
local COVERAGE = 2       -- one of the three below
local GENERATION = 3     -- changes whenever members leave; facts count only in their generation
local SINCE = 4          -- the partition's last entry when the target was loaded
local LAST = 5           -- the last entry that touched the target
local SIZE = 6           -- the number of records, or more
local DOUBTFUL_UNTIL = 7 -- the entry after whose storing the doubtful hash goes, or 0
local SUSPECT = 8        -- 1 if the records must be doubted as soon as that is possible
local SIEVE = 9          -- the sieve's size in words; negative while it is being built; 0 for none
local COUNTS = 10        -- from here on, four numbers for each counter: its id and these
local VALUE = 1          -- the loaded count, plus every change that was applied here
local DRIFT = 2          -- what PostgreSQL has besides. Callers see VALUE + DRIFT.
local REVISION = 3       -- of a count that PostgreSQL decides, which only a newer one replaces; else 0
local PER_COUNT = 4

local STUB = 0           -- being loaded; nothing is known
local PARTIAL = 1        -- a member without a record is unknown
local WHOLE = 2          -- a member without a record has done nothing

local layouts = {}
local function layout(numbers)
  layouts[numbers] = layouts[numbers] or '<' .. string.rep('d', numbers)
  return layouts[numbers]
end

local function packHead(head)
  return struct.pack(layout(#head), unpack(head))
end

local function unpackHead(packed)
  local head = {struct.unpack(layout(#packed / 8), packed)}
  head[#head] = nil -- the position where the reading ended
  return head
end

-- Returns false unless this is a head of the current epoch.
local function coverageOf(packed, state)
  if not packed or #packed % 32 ~= 8 or #packed < 72 then
    return false
  end
  local epoch, coverage = struct.unpack('<dd', packed)
  return epoch == state.epoch and coverage
end

-- Returns the position of a counter in the head, and adds it at zero if it is absent.
local function countIn(head, counter)
  local size = #head
  for at = COUNTS, size, PER_COUNT do
    if head[at] == counter then
      return at
    end
  end
  head[size + 1], head[size + 2], head[size + 3], head[size + 4] = counter, 0, 0, 0
  return size + 1
end

-- Lists of PostgreSQL's counts are id, value, revision…
local function adoptDecided(head, counts)
  for from = 1, #counts, 3 do
    if counts[from + 2] > 0 then
      local at = countIn(head, counts[from])
      if counts[from + 2] >= head[at + REVISION] then
        head[at + VALUE], head[at + REVISION] = counts[from + 1], counts[from + 2]
      end
    end
  end
end

-- Puts the other counts, which Redis decides, into one of the head's columns.
local function adoptDrained(head, counts, column)
  for at = COUNTS, #head, PER_COUNT do
    if head[at + REVISION] == 0 then
      head[at + column], head[at + DRIFT] = 0, 0
    end
  end
  for from = 1, #counts, 3 do
    if counts[from + 2] == 0 then
      head[countIn(head, counts[from]) + column] = counts[from + 1]
    end
  end
end

local function nextGeneration(state)
  state.generation = state.generation + 1
  return state.generation
end

-- Stops trusting a target's records. There must be no doubtful hash, and the caller writes the head.
local function doubtRecords(state, key, head)
  if head[LAST] > state.stored then
    redis.call('RENAME', key, doubtfulOf(key))
    head[DOUBTFUL_UNTIL] = head[LAST]
  else
    redis.call('UNLINK', key)
  end
  head[GENERATION], head[COVERAGE], head[SIZE], head[SUSPECT] = nextGeneration(state), PARTIAL, 0, 0
end
