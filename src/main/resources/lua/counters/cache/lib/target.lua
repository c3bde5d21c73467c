-- A cached target is one hash: a head, and a record for each member (a user, or an idempotency key).
-- rules.lua has the records. An empty one says that PostgreSQL has nothing either.
--
-- Beside it there may be a "doubtful" hash, of records that may be incomplete but may also hold
-- changes that PostgreSQL lacks. They are merged into what PostgreSQL says, and go once drained.
--
-- A target with entries still to be stored has no TTL, so Redis evicts only what PostgreSQL holds.
--
-- After the state and the stream, a script declares the scratch key, the hash of each of its
-- targets, and then the doubtful hash and the sieve of each. The scratch key is absent, so that
-- Redis refuses the whole call while the slot migrates.

local HEAD = ''
local SCRATCH, BEFORE_TARGETS = KEYS[3], 3
local TARGETS = (#KEYS - BEFORE_TARGETS) / 3

local function doubtfulOf(key)
  return (string.gsub(key, '}:t:', '}:d:', 1))
end

local function sieveOf(key)
  return (string.gsub(key, '}:t:', '}:s:', 1))
end

local function forget(key)
  redis.call('UNLINK', key, doubtfulOf(key), sieveOf(key))
end

-- The head is a row of big-endian integers. With up to three counts it is within the 64 bytes that
-- let Redis keep a small hash as one block.
local EPOCH = 1          -- under any other epoch the hash counts as absent
local GENERATION = 2     -- changes when members leave or a count is corrected
local LAST = 3           -- the last entry that touched the target
local COVERAGE = 4       -- one of the three below
local SINCE = 5          -- the partition's last entry when the target was loaded or corrected
local SIZE = 6           -- the number of records or more, up to 65,535
local DOUBTFUL_UNTIL = 7 -- the entry after whose storing the doubtful hash goes, or 0
local SUSPECT = 8        -- 1 if the records must be doubted as soon as that is possible
local SIEVE = 9          -- the scale of the sieve of its members
local COUNTS = 10        -- from here on, pairs: a counter's id and its count; and, for a count that
                         -- PostgreSQL decides, the negated id and its revision

local STUB = 0           -- being loaded; nothing is known
local PARTIAL = 1        -- a member without a record is unknown
local WHOLE = 2          -- a member without a record has done nothing

-- By the head's length in bytes. A length that no head has gives false.
local layouts = setmetatable({}, {__index = function(known, bytes)
  known[bytes] = bytes >= 31 and (bytes - 31) % 11 == 0
    and '>I7I4I5BI5I2I5Bb' .. string.rep('i4i7', (bytes - 31) / 11)
  return known[bytes]
end})

local function packHead(head)
  return struct.pack(layouts[31 + 11 * (#head - SIEVE) / 2], unpack(head))
end

-- Returns false unless this is a head of the current epoch.
local function unpackHead(packed, state)
  local layout = packed and layouts[#packed]
  if not layout then
    return false
  end
  local head = {struct.unpack(layout, packed)}
  head[#head] = nil -- the position where the reading ended
  return head[EPOCH] == state.epoch and head
end

local function readHead(key, state)
  return unpackHead(redis.pcall('HGET', key, HEAD), state)
end

-- Returns the position of the number that follows an id, or nil.
local function placeOf(head, id)
  for at = COUNTS, #head, 2 do
    if head[at] == id then
      return at + 1
    end
  end
end

-- Adds an id with a zero, and returns the zero's position.
local function append(head, id)
  head[#head + 1] = id
  head[#head + 1] = 0
  return #head
end

-- Lists of PostgreSQL's counts are id, value, revision… One that it decides has a revision above 0.
local function adoptDecided(head, counts)
  for from = 1, #counts, 3 do
    local id, value, revision = unpack(counts, from, from + 2)
    local at = revision > 0 and (placeOf(head, -id) or append(head, -id))
    if at and revision >= head[at] then
      head[at] = revision
      head[placeOf(head, id) or append(head, id)] = value
    end
  end
end

-- Makes each of the other counts PostgreSQL's, plus what it has gained since an earlier head.
-- Returns whether that changed any.
local function rebase(head, earlier, counts)
  local stored, changed = {}, false
  for from = 1, #counts, 3 do
    stored[counts[from]] = counts[from + 1]
    if not placeOf(head, counts[from]) then
      append(head, counts[from])
    end
  end
  for at = COUNTS, #head, 2 do
    local id, count = head[at], head[at + 1]
    if id > 0 and not placeOf(head, -id) then
      head[at + 1] = (stored[id] or 0) + (count - (earlier[placeOf(earlier, id)] or 0))
      changed = changed or head[at + 1] ~= count
    end
  end
  return changed
end

local function nextGeneration(state)
  state.generation = (state.generation + 1) % 2 ^ 32
  return state.generation
end

-- Stops trusting a target's records. There must be no doubtful hash, and the caller writes the head.
local function doubtRecords(state, key, head)
  if head[LAST] > state.committed then
    redis.call('RENAME', key, doubtfulOf(key))
    head[DOUBTFUL_UNTIL] = head[LAST]
  else
    redis.call('UNLINK', key)
  end
  head[GENERATION], head[COVERAGE], head[SIZE], head[SUSPECT] = nextGeneration(state), PARTIAL, 0, 0
end
