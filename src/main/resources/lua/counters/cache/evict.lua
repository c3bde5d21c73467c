#!lua flags=allow-oom
-- Drops cached targets that have nothing to store, unless they have changed since they were seen.
--
-- KEYS[1]  hash    the partition's state
-- KEYS[2]  stream  the partition's changes
-- KEYS[3]  absent  the scratch key
-- KEYS[4…] hashes  the targets
-- ARGV[…]  for each target, its head as the survey gave it
--
-- Reply: the number of targets dropped
--#include target
local dropped = 0
for at = 1, TARGETS do
  if redis.pcall('HGET', KEYS[BEFORE_TARGETS + at], HEAD) == ARGV[at] then
    forget(KEYS[BEFORE_TARGETS + at])
    dropped = dropped + 1
  end
end
return dropped
