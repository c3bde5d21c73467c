#!lua
-- Spends allowances of writes. An allowance starts full, may be spent at once, and refills evenly.
-- Its key holds what is left and the time of that, and expires once it would be full again.
--
-- KEYS[…]  strings  one allowance for each spending; the same one may come twice
-- ARGV[1]  the size of a full allowance
-- ARGV[2]  the time that an empty one takes to fill, in ms
-- ARGV[3…] for each key, the writes wanted. A negative number gives writes back.
--
-- Reply: for each key, the writes granted, and the ms until one more would be
local size, period = tonumber(ARGV[1]), tonumber(ARGV[2])
local time = redis.call('TIME')
local now = time[1] * 1000 + time[2] / 1000

local reply = {}
for at, key in ipairs(KEYS) do
  local left, packed = size, redis.call('GET', key)
  if packed then
    local earlier, since = struct.unpack('<dd', packed)
    left = math.min(size, earlier + math.max(0, now - since) * size / period)
  end
  local granted = math.min(tonumber(ARGV[2 + at]), math.floor(left))
  if granted ~= 0 then
    left = math.min(size, left - granted)
    redis.call('SET', key, struct.pack('<dd', left, now), 'PX', math.ceil((size - left) * period / size) + 1)
  end
  reply[2 * at - 1], reply[2 * at] = granted, math.ceil(math.max(0, 1 - left) * period / size)
end
return reply
