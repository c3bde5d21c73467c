#!lua
-- Acquires tokens, one for each write, from token buckets. A bucket starts full and refills evenly.
-- Its key holds the tokens left and the time of that count, and expires when it would be full again.
--
-- KEYS[…]  strings  one bucket for each request; a bucket may appear more than once
-- ARGV[1]  the size of a full bucket
-- ARGV[2]  the time that an empty bucket takes to fill, in ms
-- ARGV[3]  packed: for each key, the writes wanted. A negative number gives writes back.
-- ARGV[4]  the gateway's time, in ms since 1970
--
-- Reply: three numbers for each request that got less than it wanted: its position from 1, the
-- writes granted, and the ms until one more is available
local size, period = tonumber(ARGV[1]), tonumber(ARGV[2])
local call, floor, min, max = redis.call, math.floor, math.min, math.max
local now = tonumber(ARGV[4])

local stored, written, short = call('MGET', unpack(KEYS)), {}, {}
for at, wanted in ipairs(cmsgpack.unpack(ARGV[3])) do
  local key = KEYS[at]
  local left, latest = written[key], now
  if stored[at] then
    local earlier, since = struct.unpack('<dd', stored[at])
    -- The stored time never goes back, or gateways with different clocks would keep refilling it.
    latest = max(now, since)
    left = left or min(size, earlier + (latest - since) * size / period)
  end
  left = left or size
  local granted = min(wanted, floor(left))
  if granted ~= 0 then
    left = min(size, left - granted)
    written[key] = left
    call('PSETEX', key, math.ceil((size - left) * period / size) + 1, struct.pack('<dd', left, latest))
  end
  if granted < wanted then
    short[#short + 1] = at
    short[#short + 1] = granted
    short[#short + 1] = math.ceil((1 - left) * period / size)
  end
end
return short
