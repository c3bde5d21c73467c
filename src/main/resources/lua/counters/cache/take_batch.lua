#!lua flags=allow-oom
-- Starts a round of the drain. While entries are pending, every round gets exactly those. So all
-- drains that work at one time store the same entries, and PostgreSQL is never ahead of a settle.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- ARGV[1]  the number of changes that fills a round
-- ARGV[2]  how long other drains leave the round alone, in ms. This only saves work.
-- ARGV[3]  the gateway's time, in ms since 1970
--
-- Reply: {mark (packed), round, entries}. The round is -1 if the state is untrusted, or if another
-- drain has the lease.
--#include partition
local MAX_ENTRIES = 1024
-- An entry can hold hundreds of changes, so a small round takes one at a time.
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

local state = trustedState()
local now = tonumber(ARGV[3])
local mark = cmsgpack.pack(markOf(state))
-- A lease that is far too long comes from a wrong clock.
if not state or (state.lease > now and state.lease <= now + 2 * ARGV[2]) then
  return {mark, -1, {}}
end

local entries = read('0', MAX_ENTRIES)
if #entries == 0 then
  entries = readNew()
  state.round = state.round + (#entries > 0 and 1 or 0)
end
if #entries > 0 then
  redis.call('HSET', STATE, 'round', digits(state.round), 'lease', digits(now + ARGV[2]))
end
return {mark, state.round, entries}
