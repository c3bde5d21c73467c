-- Takes drain batches from a partition's stream, and removes them. It needs lib/partition.lua.

local MAX_ENTRIES = 1024

local function readGroup(from, count)
  local reply = redis.call('XREADGROUP', 'GROUP', GROUP, GROUP, 'COUNT', count, 'STREAMS', STREAM, from)
  return reply and reply[1][2] or {}
end

local function readPending()
  return readGroup('0', MAX_ENTRIES)
end

-- Reads entries that no drain has taken, until they hold this many changes.
local function readNew(size)
  -- An entry can hold hundreds of changes, so a small batch takes one entry at a time.
  local step = size < 4000 and 1 or 8
  local entries, changes = {}, 0
  repeat
    local more = readGroup('>', step)
    for _, entry in ipairs(more) do
      entries[#entries + 1] = entry
      changes = changes + entry[2][2]
    end
  until #more < step or #entries >= MAX_ENTRIES or changes >= size
  return entries
end

-- A lease that is far too long comes from a wrong clock.
local function isLeased(leasedUntil, now, duration)
  return leasedUntil > now and leasedUntil <= now + 2 * duration
end

-- Removes the entries with these ids, which must be the stream's first.
local function removeEntries(ids)
  redis.call('XACK', STREAM, GROUP, unpack(ids))
  local epoch, number = string.match(ids[#ids], '(%d+)-(%d+)')
  redis.call('XTRIM', STREAM, 'MINID', epoch .. '-' .. digits(number + 1))
end
