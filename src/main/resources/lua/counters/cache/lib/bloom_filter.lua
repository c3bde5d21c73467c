-- A sieve is a Bloom filter: a string of 32-bit words. Each thing in it has a print of 8 bytes, which
-- picks one word and a mask of bits. If any of those is 0 the thing is new, and needs no lookup.
--
-- A large target may have a sieve of its members.
--
-- The target's head holds the scale: 2^scale words follow word 0. The scale is negative while the sieve is
-- being built, and 0 for none. Word 0 is never 0, and names the build. A sieve has a TTL, and may be
-- evicted at any time.

-- Reads the words for `count` prints, after skipping some. Returns false if there is no sieve.
local function readSieve(key, scale, prints, skipped, count)
  if scale == 0 then
    return false
  end
  local size, numbers = 2 ^ math.abs(scale), {
    struct.unpack('>' .. string.rep('i4', 2 * count), prints, 8 * skipped + 1)}
  local reads, format = {}, string.format
  for at = 1, count do
    reads[3 * at - 2], reads[3 * at - 1] = 'GET', 'i32'
    reads[3 * at] = format('%d', 32 + 32 * (numbers[2 * at - 1] % size))
  end
  local words = redis.call('BITFIELD_RO', key, 'GET', 'i32', '0', unpack(reads))
  return words[1] ~= 0
    and {key = key, ready = scale > 0, numbers = numbers, reads = reads, words = words}
end

local function hasBits(sieve, at)
  local mask = sieve.numbers[2 * at]
  return bit.band(sieve.words[1 + at], mask) == mask
end

-- Whether the thing at this position among those that were read is certainly new.
local function sievesOut(sieve, at)
  return sieve.ready and not hasBits(sieve, at)
end

-- Adds the things at these positions. Two of them may share a word.
local function addToSieve(sieve, positions)
  local numbers, reads, words, bor, format = sieve.numbers, sieve.reads, sieve.words, bit.bor, string.format
  local writes, merged = {}, {}
  for place = 1, #positions do
    local at = positions[place]
    local offset = reads[3 * at]
    local word = bor(merged[offset] or words[1 + at], numbers[2 * at])
    merged[offset] = word
    writes[4 * place - 3], writes[4 * place - 2] = 'SET', 'i32'
    writes[4 * place - 1], writes[4 * place] = offset, format('%d', word)
  end
  redis.call('BITFIELD', sieve.key, unpack(writes))
end
