#!lua flags=allow-oom
-- Shows the cache counts that PostgreSQL has just decided. A target that is being loaded takes them
-- too, and keeps them if its load turns out older. One that is absent will load them.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  absent  the scratch key
-- KEYS[4…] hashes  the targets
-- ARGV[1]  packed: for each target, its counts: id, value, revision…
--
-- Reply: nothing

--#include partition
--#include target

local state = trustedState()
for at, counts in ipairs(state and cmsgpack.unpack(ARGV[1]) or {}) do
  local head = readHead(KEYS[BEFORE_TARGETS + at], state)
  if head then
    adoptDecided(head, counts)
    redis.call('HSET', KEYS[BEFORE_TARGETS + at], HEAD, packHead(head))
  end
end
