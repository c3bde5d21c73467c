-- A view as a plain write-behind service does it: log the change, count it.
--
-- ARGV[1]  target id
--
-- Reply: the target's views
local target = ARGV[1]
redis.call("XADD", "log", "*", "id", target, "views", 1)
return redis.call("HINCRBY", "post:" .. target, "view", 1)
