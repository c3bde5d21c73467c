#!lua flags=allow-oom
-- Ends the epoch of a partition that is being replaced, so that it takes no more changes. Then it
-- acknowledges the batch that the caller has stored, and takes the next one. As in take_batch.lua,
-- every drain gets exactly the pending entries while there are any.
--
-- KEYS     the partition's state and its change stream
-- ARGV[1]  the number of changes that fills a batch
-- ARGV[2]  the lease: how long other drains leave the batch alone, in ms
-- ARGV[3]  the gateway's time, in ms since 1970
-- ARGV[4]  the id of the last entry of the batch that the caller has stored, or ""
--
-- Reply: {outcome, entries}
--   TAKEN      the entries are the caller's to store
--   EMPTY      nothing is left
--   LEASED     another drain is storing a batch
--   NOT_OWNED  the caller's database is not the owner, and nothing was done

--#include partition
--#include stream

local owner, open, lease, backlog = unpack(redis.call('HMGET', STATE, 'owner', 'open', 'lease', 'backlog'))
if owner ~= OWNER then
  return {'NOT_OWNED', {}}
end
-- Without its identity, an epoch that PostgreSQL has already granted cannot be opened late either.
redis.call('HSET', STATE, 'identity', '', 'open', 0)
if redis.call('XLEN', STREAM) == 0 then
  return {'EMPTY', {}}
end

local now = tonumber(ARGV[3])
local entries = readPending()
if #entries > 0 and entries[#entries][1] == ARGV[4] then
  local ids, left = {}, tonumber(backlog) or 0
  for at, entry in ipairs(entries) do
    ids[at] = entry[1]
    left = left - (entry[2] and entry[2][2] or 0)
  end
  removeEntries(ids)
  left = redis.call('XLEN', STREAM) == 0 and 0 or math.max(left, 0)
  redis.call('HSET', STATE, 'backlog', digits(left), 'skipped', 0)
  entries = {}
elseif #entries > 0 and open ~= '1' and isLeased(tonumber(lease) or 0, now, ARGV[2]) then
  -- A lease from the open epoch is not waited for, because its drain can no longer acknowledge.
  return {'LEASED', {}}
end

if #entries == 0 then
  entries = readNew(tonumber(ARGV[1]))
end
redis.call('HSET', STATE, 'lease', digits(now + ARGV[2]))
return {#entries > 0 and 'TAKEN' or 'EMPTY', entries}
