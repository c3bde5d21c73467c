-- Reads a feed.
--
-- ARGV[1]    user id
-- ARGV[2..]  target ids
--
-- Reply: for each target its likes, then 1 if the user is among them, else 0
local user, reply = ARGV[1], {}
for position = 1, #ARGV - 1 do
  local target = ARGV[position + 1]
  reply[2 * position - 1] = redis.call("HGET", "post:" .. target, "like") or 0
  reply[2 * position] = redis.call("SISMEMBER", "fans:" .. target, user)
end
return reply
