#!lua flags=allow-oom
-- Finds the cached targets that name a user, in a record or in an idempotency key. It drops at once
-- what needs no check with PostgreSQL: targets of older epochs, and the user's empty records.
--
-- KEYS     the state, the stream, the scratch key and the targets (see lib/target.lua)
-- ARGV[1]  the user
--
-- Reply: {how many targets it checked, the positions from 0 of those that still name the user}; or
-- nil if the epoch is invalid. It may stop early, so that it does not block Redis for long.

--#include partition
--#include target

local MAX_FIELDS, FIELDS_PER_SCAN = 50000, 1000

local state = validState()
if not state then
  return nil
end

local user = ARGV[1]
local keysOfUser = '*\n' .. string.gsub(user, '[%*%?%[%]\\]', '\\%0') .. '\n*'
local fields = 0

local function namesUser(hash)
  local record = redis.call('HGET', hash, user)
  if record == '' then
    redis.call('HDEL', hash, user, NEWEST_MEMBERS)
  elseif record then
    return true
  end
  fields = fields + redis.call('HLEN', hash)
  local cursor = '0'
  repeat
    local page = redis.call('HSCAN', hash, cursor, 'MATCH', keysOfUser, 'COUNT', FIELDS_PER_SCAN)
    if #page[2] > 0 then
      return true
    end
    cursor = page[1]
  until cursor == '0'
  return false
end

local checked, found = 0, {}
while checked < TARGETS and fields < MAX_FIELDS do
  local key = KEYS[BEFORE_TARGETS + checked + 1]
  local header = readHeader(key, state)
  if not header then
    dropTarget(key)
  elseif namesUser(key) or (header[OVERLAY_UNTIL] > 0 and namesUser(overlayOf(key))) then
    found[#found + 1] = checked
  end
  checked = checked + 1
end
return {checked, found}
