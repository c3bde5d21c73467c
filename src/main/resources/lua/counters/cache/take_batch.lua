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
local MAX_ENTRIES = 1024
-- An entry can hold hundreds of changes, so a small batch takes one entry at a time.
local STEP = tonumber(ARGV[1]) < 4000 and 1 or 8

local function read(from, count)
  local reply = redis.call('XREADGROUP', 'GROUP', GROUP, GROUP, 'COUNT', count, 'STREAMS', STREAM, from)
  return reply and reply[1][2] or {}
end

local function readNew()
  local entries, changes = {}, 0
  repeat
    local more = read('>', STEP)
    for _, entry in ipairs(more) do
      entries[#entries + 1] = entry
      changes = changes + entry[2][2]
    end
  until #more < STEP or #entries >= MAX_ENTRIES or changes >= tonumber(ARGV[1])
  return entries
end

local state = validState()
local now = tonumber(ARGV[3])
local watermarks = cmsgpack.pack(watermarksOf(state))
-- A lease that is far too long comes from a wrong clock.
if not state or (state.lease > now and state.lease <= now + 2 * ARGV[2]) then
  return {watermarks, -1, {}}
end

local entries = read('0', MAX_ENTRIES)
if #entries == 0 then
  entries = readNew()
  state.batch = state.batch + (#entries > 0 and 1 or 0)
end
if #entries > 0 then
  redis.call('HSET', STATE, 'round', digits(state.batch), 'lease', digits(now + ARGV[2]))
end
return {watermarks, state.batch, entries}
