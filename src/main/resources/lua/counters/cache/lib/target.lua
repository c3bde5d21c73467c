-- A cached target is one hash: a header, and a record for each member (a user, or an idempotency
-- key). rules.lua describes the records. An empty record says that PostgreSQL has nothing either.
--
-- A second hash, the "pending overlay", may hold records that cannot be trusted to be complete, but
-- may have changes that PostgreSQL still lacks. They are merged into what is loaded from PostgreSQL,
-- and deleted once those changes are stored.
--
-- A target with entries still to store is "dirty" and has no TTL, so Redis evicts only clean ones.
--
-- Scripts that include this file take these keys:
--   KEYS[1], KEYS[2]  the partition's state and its change stream
--   KEYS[3]           the scratch key. It is absent, so Redis refuses calls while the slot migrates.
--   KEYS[4…]          the targets' hashes, then their pending overlays, then their Bloom filters

local HEADER = ''
local SCRATCH, BEFORE_TARGETS = KEYS[3], 3
local TARGETS = (#KEYS - BEFORE_TARGETS) / 3

local function overlayOf(key)
  return (string.gsub(key, '}:t:', '}:d:', 1))
end

local function filterOf(key)
  return (string.gsub(key, '}:t:', '}:s:', 1))
end

local function dropTarget(key)
  redis.call('UNLINK', key, overlayOf(key), filterOf(key))
end

-- The header is a row of big-endian integers. With up to three counts it is within the 64 bytes that
-- let Redis keep a small hash as one block.
local EPOCH = 1         -- under any other epoch the hash counts as absent
local GENERATION = 2    -- changes when members are dropped or recounted, or a count is corrected
local LAST_ENTRY = 3    -- the last entry that changed the target
local COVERAGE = 4      -- one of the three below
local SYNCED_AT = 5     -- the partition's last entry when the target was loaded or corrected
local SIZE = 6          -- at least the number of records, up to 65,535
local OVERLAY_UNTIL = 7 -- the pending overlay is deleted once this entry is stored; 0 for none
local STALE_MEMBERS = 8 -- 1 if the members must be invalidated as soon as that is possible
local FILTER_SCALE = 9  -- the scale of its Bloom filter
local COUNTS = 10       -- from here on, pairs: a counter's id and its count; and, for a count that
                        -- PostgreSQL decides, the negated id and its revision

local PLACEHOLDER = 0   -- the target is being loaded, and nothing is known
local PARTIAL = 1       -- a member without a record is unknown
local COMPLETE = 2      -- a member without a record has done nothing

-- The struct format for each length of header in bytes, or false if no header has that length.
local headerFormats = setmetatable({}, {__index = function(known, bytes)
  known[bytes] = bytes >= 31 and (bytes - 31) % 11 == 0
    and '>I7I4I5BI5I2I5Bb' .. string.rep('i4i7', (bytes - 31) / 11)
  return known[bytes]
end})

local function packHeader(header)
  return struct.pack(headerFormats[31 + 11 * (#header - FILTER_SCALE) / 2], unpack(header))
end

-- Returns false unless this is a header of the current epoch.
local function unpackHeader(packed, state)
  local headerFormat = packed and headerFormats[#packed]
  if not headerFormat then
    return false
  end
  local header = {struct.unpack(headerFormat, packed)}
  header[#header] = nil -- the position where the reading ended
  return header[EPOCH] == state.epoch and header
end

-- The fill lease names the target's generation, and no later epoch repeats it.
local function leaseOf(header)
  return header[EPOCH] + header[GENERATION]
end

local function readHeader(key, state)
  return unpackHeader(redis.pcall('HGET', key, HEADER), state)
end

-- Redis keeps a hash of up to 512 short values as one list, and scans all of it for a field that is
-- absent, as most readers' are. A longer value turns it into a hash table for good.
local MAX_SCANNED_RECORDS, LONG_VALUE = 32, string.rep(' ', 65)

-- One more field lets a near cache keep its Bloom filter up to date. It has the generation and the
-- size that it was written at, and then a Bloom hash for each of the last records. A write
-- may leave it out of date, which those numbers then show. It is never a long value.
local NEWEST_MEMBERS, NEWEST_PREFIX_FORMAT, MAX_NEWEST_BYTES = '\n', '>I4I2', 56

-- A small target keeps only its latest write's, because all its members are quick to read.
local function newestMembers(key, header, sizeBefore, hashes)
  local earlier = sizeBefore > MAX_SCANNED_RECORDS and redis.call('HGET', key, NEWEST_MEMBERS)
  if earlier then
    local generation, size, hashesAt = struct.unpack(NEWEST_PREFIX_FORMAT, earlier)
    if generation == header[GENERATION] and size == sizeBefore then
      hashes = string.sub(earlier, hashesAt) .. hashes
    end
  end
  return struct.pack(NEWEST_PREFIX_FORMAT, header[GENERATION], header[SIZE]) .. string.sub(hashes, -MAX_NEWEST_BYTES)
end

-- Writes the header and the first `length` values of a list of fields and records. An overwrite
-- counts again in the size. `hashes`, if given, must cover those members. Returns the packed header.
local function writeTarget(key, header, writes, length, hashes)
  local sizeBefore = header[SIZE]
  local size = sizeBefore + length / 2
  if size > MAX_SCANNED_RECORDS and sizeBefore <= MAX_SCANNED_RECORDS then
    redis.call('HSET', key, HEADER, LONG_VALUE)
  end
  header[SIZE] = size < 65535 and size or 65535
  if hashes and #hashes == 8 * (size - sizeBefore) and #hashes <= MAX_NEWEST_BYTES then
    writes[length + 1], writes[length + 2] = NEWEST_MEMBERS, newestMembers(key, header, sizeBefore, hashes)
    length = length + 2
  end
  local packed = packHeader(header)
  redis.call('HSET', key, HEADER, packed, unpack(writes, 1, length))
  return packed
end

-- Returns the position of the number that follows an id, or nil.
local function indexOf(header, id)
  for at = COUNTS, #header, 2 do
    if header[at] == id then
      return at + 1
    end
  end
end

-- Adds an id with a zero, and returns the zero's position.
local function append(header, id)
  header[#header + 1] = id
  header[#header + 1] = 0
  return #header
end

-- Takes over the counts that PostgreSQL decides (those with a revision), unless the header has a
-- newer revision. A list of counts is id, value, revision…
local function adoptDecidedCounts(header, counts)
  for from = 1, #counts, 3 do
    local id, value, revision = unpack(counts, from, from + 2)
    local at = revision > 0 and (indexOf(header, -id) or append(header, -id))
    if at and revision >= header[at] then
      header[at] = revision
      header[indexOf(header, id) or append(header, id)] = value
    end
  end
end

-- Sets each of the other counts to PostgreSQL's value, plus what it has gained since an earlier
-- header. Returns whether that changed any.
local function rebase(header, earlier, counts)
  local stored, changed = {}, false
  for from = 1, #counts, 3 do
    stored[counts[from]] = counts[from + 1]
    if not indexOf(header, counts[from]) then
      append(header, counts[from])
    end
  end
  for at = COUNTS, #header, 2 do
    local id, count = header[at], header[at + 1]
    if id > 0 and not indexOf(header, -id) then
      header[at + 1] = (stored[id] or 0) + (count - (earlier[indexOf(earlier, id)] or 0))
      changed = changed or header[at + 1] ~= count
    end
  end
  return changed
end

local function nextGeneration(state)
  state.generation = (state.generation + 1) % 2 ^ 32
  return state.generation
end

-- Drops a target's records, or if it is dirty, turns them into its pending overlay. It must not have
-- an overlay yet, and the caller must write the header.
local function invalidateMembers(state, key, header)
  if header[LAST_ENTRY] > state.committed then
    redis.call('RENAME', key, overlayOf(key))
    header[OVERLAY_UNTIL] = header[LAST_ENTRY]
  else
    redis.call('UNLINK', key)
  end
  header[GENERATION], header[COVERAGE] = nextGeneration(state), PARTIAL
  header[SIZE], header[STALE_MEMBERS] = 0, 0
end
