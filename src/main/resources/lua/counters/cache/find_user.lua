#!lua flags=allow-oom
-- Finds the cached targets that name a user, by their record or by one of their idempotency keys.
-- What can be dropped without asking PostgreSQL goes at once: targets of older epochs, and records
-- that only say that the user has done nothing.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  absent  the scratch key
-- KEYS[4…] hashes  the targets
-- ARGV[1]  the user
--
-- Reply: {how many targets it looked at, the positions from 0 of those that still name the user};
-- or nil if the state is untrusted. It stops early rather than hold Redis up.

--#include partition
--#include target

local MAX_FIELDS, FIELDS_PER_SCAN = 50000, 1000

local state = trustedState()
if not state then
  return nil
end

local user = ARGV[1]
local keysOfUser = '*\n' .. string.gsub(user, '[%*%?%[%]\\]', '\\%0') .. '\n*'
local fields = 0

local function namesUser(hash)
  local record = redis.call('HGET', hash, user)
  if record == '' then
    redis.call('HDEL', hash, user)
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

local looked, found = 0, {}
while looked < TARGETS and fields < MAX_FIELDS do
  local key = KEYS[BEFORE_TARGETS + looked + 1]
  local head = readHead(key, state)
  if not head then
    forget(key)
  elseif namesUser(key) or (head[DOUBTFUL_UNTIL] > 0 and namesUser(doubtfulOf(key))) then
    found[#found + 1] = looked
  end
  looked = looked + 1
end
return {looked, found}
