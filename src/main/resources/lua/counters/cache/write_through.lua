#!lua flags=allow-oom
-- Writes counts that PostgreSQL has just decided into the cache. A placeholder takes them too, and
-- keeps them if its fill turns out to be older. An absent target is skipped, as it will load them.
--
-- KEYS     the state, the stream, the scratch key and the targets (see lib/target.lua)
-- ARGV[1]  packed: for each target, its counts: id, value, revision…
--
-- Reply: nothing

--#include partition
--#include target

local state = validState()
for at, counts in ipairs(state and cmsgpack.unpack(ARGV[1]) or {}) do
  local header = readHeader(KEYS[BEFORE_TARGETS + at], state)
  if header then
    adoptDecidedCounts(header, counts)
    redis.call('HSET', KEYS[BEFORE_TARGETS + at], HEADER, packHeader(header))
  end
end
