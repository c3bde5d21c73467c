#!lua
-- Spends allowances of writes. An allowance starts full, may be spent at once, and refills evenly.
-- Its key holds what is left and the time of that, and expires within a second of being full again.
--
-- KEYS[…]  strings  one allowance for each spending, up to 7000; the same one may come twice
-- ARGV[1]  the size of a full allowance
-- ARGV[2]  the time that an empty one takes to fill, in ms
-- ARGV[3…] for each key, the writes wanted. A negative number gives writes back. A + marks
--          writes that were already made, and are taken even if that leaves a debt.
--
-- Reply: three numbers for each spending that falls short or leaves under half: its place among
-- the keys, from 0, the writes granted, and the ms until one more would be
local size, period = tonumber(ARGV[1]), tonumber(ARGV[2])
local msPerWrite = period / size
local time = redis.call('TIME')
local now = time[1] * 1000 + time[2] / 1000
local stored, leftNow, reply = redis.call('MGET', unpack(KEYS)), {}, {}
local min, max, ceil, floor = math.min, math.max, math.ceil, math.floor

local function refilled(packed)
  if not packed then return size end
  local earlier, since = struct.unpack('<dd', packed)
  return min(size, earlier + max(0, now - since) / msPerWrite)
end

-- Turning a number into text is slow, and few lifetimes differ.
local texts = {}
local function lifetime(left)
  local seconds = floor((size - left) * msPerWrite / 1000) + 1
  texts[seconds] = texts[seconds] or tostring(seconds)
  return texts[seconds]
end

for at, key in ipairs(KEYS) do
  local left, wanted = leftNow[key] or refilled(stored[at]), tonumber(ARGV[2 + at])
  local granted = string.sub(ARGV[2 + at], 1, 1) == '+' and wanted or min(wanted, max(0, floor(left)))
  if granted ~= 0 then
    left = min(size, left - granted)
    leftNow[key] = left
    redis.call('SET', key, struct.pack('<dd', left, now), 'EX', lifetime(left))
  end
  if granted < wanted or left < size / 2 then
    local last = #reply
    reply[last + 1], reply[last + 2], reply[last + 3] = at - 1, granted, ceil(max(0, 1 - left) * msPerWrite)
  end
end
return reply
