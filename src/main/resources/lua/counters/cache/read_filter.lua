#!lua flags=no-writes
-- Reads blocks of targets' Bloom filters, for a gateway to keep.
--
-- KEYS     the state, the stream, the scratch key and, for each block, its target (see lib/target.lua)
-- ARGV[1]  packed: for each block, the lease and the scale that the target's header showed, and the
--          block's first and last byte
--
-- Reply: for each block its bytes, or nil if the header has changed or the filter has been evicted

--#include partition
--#include target

local state = validState()

local function readBlock(key, lease, scale, first, last)
  local header = state and readHeader(key, state)
  local bytes = header and leaseOf(header) == lease and header[FILTER_SCALE] == scale
    and redis.call('GETRANGE', filterOf(key), digits(first), digits(last))
  return bytes ~= '' and bytes or false
end

local blocks = {}
for at, block in ipairs(cmsgpack.unpack(ARGV[1])) do
  blocks[at] = readBlock(KEYS[BEFORE_TARGETS + at], unpack(block))
end
return blocks
