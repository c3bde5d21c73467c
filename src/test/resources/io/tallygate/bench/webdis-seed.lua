-- Spreads earlier likes evenly over the targets.
--
-- ARGV[1]  number of likes
-- ARGV[2]  number of targets
local likes, targets = tonumber(ARGV[1]), tonumber(ARGV[2])
for like = 1, likes do
  local target = like % targets + 1
  redis.call("SADD", "fans:" .. target, like .. "-earlier")
  redis.call("HINCRBY", "post:" .. target, "like", 1)
end
