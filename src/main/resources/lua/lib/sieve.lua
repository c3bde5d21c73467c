-- A sieve is a Bloom filter of a large target's members: a string of 32-bit words. A member has one
-- word, and a mask of bits in it. If any of those is 0 the member is new, and needs no lookup.
--
-- Word 0 is never 0, and names the build. A sieve has a TTL, and may be evicted at any time.

-- Reads the words of a visit's members; `from` is where their hashes and masks start in the visit.
-- Returns the offsets by member and the words by offset, or nil if the sieve is gone.
local function readSieve(sieveKey, size, visit, from)
  local offsets, reads = {}, {'GET', 'i32', '0'}
  for member = 1, visit[1] do
    offsets[member] = digits(32 * (1 + visit[from + 2 * member - 2] % size))
    reads[3 * member + 1], reads[3 * member + 2], reads[3 * member + 3] = 'GET', 'i32', offsets[member]
  end
  local read, words = redis.call('BITFIELD_RO', sieveKey, unpack(reads)), {}
  for member, offset in ipairs(offsets) do
    words[offset] = read[1 + member]
  end
  return read[1] ~= 0 and {key = sieveKey, offsets = offsets, words = words, visit = visit, from = from} or nil
end

-- Whether every member without a record is certainly new.
local function sievesOut(sieve, found)
  for member, offset in ipairs(sieve.offsets) do
    local mask = sieve.visit[sieve.from + 2 * member - 1]
    if not found[1 + member] and bit.band(sieve.words[offset], mask) == mask then
      return false
    end
  end
  return true
end

local function addToSieve(sieve, records)
  local writes, size = {}, 0
  for member, record in pairs(records) do
    local offset = sieve.offsets[member]
    local word = bit.bor(sieve.words[offset], sieve.visit[sieve.from + 2 * member - 1])
    if record ~= '' and word ~= sieve.words[offset] then
      sieve.words[offset] = word
      writes[size + 1], writes[size + 2], writes[size + 3], writes[size + 4] = 'SET', 'i32', offset, digits(word)
      size = size + 4
    end
  end
  if size > 0 then
    redis.call('BITFIELD', sieve.key, unpack(writes))
  end
end
