-- A like as a plain write-behind service does it: remember the user, log the change, count it.
--
-- ARGV[1]  user id
-- ARGV[2]  target id
--
-- Reply: the target's likes
local user, target = ARGV[1], ARGV[2]
local isNew = redis.call("SADD", "fans:" .. target, user)
if isNew == 1 then
  redis.call("XADD", "log", "*", "id", target, "user", user)
end
return redis.call("HINCRBY", "post:" .. target, "like", isNew)
