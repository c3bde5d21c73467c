-- Gives Webdis the likes that seed-skewed-likes.sql describes.
--
-- ARGV[1]  likes of the first target
-- ARGV[2]  number of targets
local function like(user, target)
  redis.call("HINCRBY", "post:" .. target, "like", redis.call("SADD", "fans:" .. target, user))
end

for target = 1, tonumber(ARGV[2]) do
  for n = 1, math.max(1, ARGV[1] / target ^ 1.5) do
    like(n .. "-earlier-" .. target, target)
  end
end
for fan = 1, 2500 do
  for n = 1, 80 do
    like("member-" .. fan, 101 + (fan + 25 * n) % 2000)
  end
end
