-- A large target may have a Bloom filter of its members, a string of 32-bit words. A member's
-- hash of 8 bytes picks one word and some bits in it. If any of those bits is 0 the member is new,
-- and needs no lookup in PostgreSQL.
--
-- The target's header holds the scale: 2^scale words follow word 0. The scale is negative while the
-- filter is being built, and 0 if there is none. Word 0 names the build and is never 0, so a filter
-- that has expired or been evicted, which can happen at any time, is not mistaken for an empty one.

-- Reads the words for `count` hashes, after skipping some. Returns false if there is no filter.
local function readFilter(key, scale, hashes, skipped, count)
  if scale == 0 then
    return false
  end
  local size, numbers = 2 ^ math.abs(scale), {
    struct.unpack('>' .. string.rep('i4', 2 * count), hashes, 8 * skipped + 1)}
  local reads, format = {}, string.format
  for at = 1, count do
    reads[3 * at - 2], reads[3 * at - 1] = 'GET', 'i32'
    reads[3 * at] = format('%d', 32 + 32 * (numbers[2 * at - 1] % size))
  end
  local words = redis.call('BITFIELD_RO', key, 'GET', 'i32', '0', unpack(reads))
  return words[1] ~= 0
    and {key = key, ready = scale > 0, numbers = numbers, reads = reads, words = words}
end

local function hasBits(filter, at)
  local mask = filter.numbers[2 * at]
  return bit.band(filter.words[1 + at], mask) == mask
end

-- `at` is the member's position among those that were read.
local function isCertainlyNew(filter, at)
  return filter.ready and not hasBits(filter, at)
end

-- Adds the members at these positions. Two of them may share a word.
local function addToFilter(filter, positions)
  local numbers, reads, words, bor, format = filter.numbers, filter.reads, filter.words, bit.bor, string.format
  local writes, merged = {}, {}
  for place = 1, #positions do
    local at = positions[place]
    local offset = reads[3 * at]
    local word = bor(merged[offset] or words[1 + at], numbers[2 * at])
    merged[offset] = word
    writes[4 * place - 3], writes[4 * place - 2] = 'SET', 'i32'
    writes[4 * place - 1], writes[4 * place] = offset, format('%d', word)
  end
  redis.call('BITFIELD', filter.key, unpack(writes))
end
