#!lua flags=allow-oom
-- Takes the next drain batch. While entries are pending, every drain gets exactly those. So drains
-- that run at once store the same entries, and PostgreSQL is never ahead of an acknowledgement.
--
-- KEYS     the partition's state and its change stream
-- ARGV[1]  the number of changes that fills a batch
-- ARGV[2]  the lease: how long other drains leave the batch alone, in ms. It only saves work.
-- ARGV[3]  the gateway's time, in ms since 1970
--
-- Reply: {watermarks (packed), the batch's number, entries}. The number is -1 if the epoch is
-- invalid, or if another drain has the lease.
--#include partition
--#include stream

local state = validState()
local now = tonumber(ARGV[3])
local watermarks = cmsgpack.pack(watermarksOf(state))
if not state or isLeased(state.lease, now, ARGV[2]) then
  return {watermarks, -1, {}}
end

local entries = readPending()
if #entries == 0 then
  entries = readNew(tonumber(ARGV[1]))
  state.batch = state.batch + (#entries > 0 and 1 or 0)
end
if #entries > 0 then
  redis.call('HSET', STATE, 'round', digits(state.batch), 'lease', digits(now + ARGV[2]))
end
return {watermarks, state.batch, entries}
