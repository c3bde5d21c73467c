#!lua flags=allow-oom
-- Drops clean targets from the cache, unless they have changed since they were found.
--
-- KEYS     the state, the stream, the scratch key and the targets (see lib/target.lua)
-- ARGV[…]  for each target, the header that find_clean.lua returned
--
-- Reply: the number of targets dropped
--#include target
local dropped = 0
for at = 1, TARGETS do
  if redis.pcall('HGET', KEYS[BEFORE_TARGETS + at], HEADER) == ARGV[at] then
    dropTarget(KEYS[BEFORE_TARGETS + at])
    dropped = dropped + 1
  end
end
return dropped
