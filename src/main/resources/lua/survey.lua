#!lua flags=allow-oom
-- Takes one step of a walk over a partition's cached targets, and sweeps out those of older epochs.
-- It begins by voiding the roster, which would hide rows that were written by hand.
-- The keys that it finds carry the partition's hash tag, so they are in its slot.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- ARGV[1]  the cursor, "0" at first
-- ARGV[2]  the prefix of targets' keys
--
-- Reply: {cursor, {name, head}…}, for the targets that have nothing to store. The cursor is "0" at
-- the end, and at once if the state is untrusted.
--#include partition
--#include target
local state = trustedState()
if not state then
  return {'0'}
end

if ARGV[1] == '0' then
  redis.call('HSET', STATE, 'roster', 0)
end
local scanned = redis.call('SCAN', ARGV[1], 'MATCH', ARGV[2] .. '*', 'COUNT', 500)
local reply = {scanned[1]}
for _, key in ipairs(scanned[2]) do
  local name, packed = string.sub(key, #ARGV[2] + 1), redis.pcall('HGET', key, HEAD)
  local head = unpackHead(packed, state)
  if not head then
    forget(key)
  elseif head[COVERAGE] ~= STUB and head[LAST] <= state.stored then
    reply[#reply + 1] = {name, packed}
  end
end
return reply
