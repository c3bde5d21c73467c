-- A wrk script that sends a cycle of requests, and reports in JSON on its last line.
--
-- args[1]  a method and a path on each line; each {target} and {user} is drawn afresh for each request
-- args[2]  number of targets; ids are 1 to that number, drawn by Zipf's law with exponent 1
-- args[3]  number of this run; no user appears twice in a run, or in two runs
-- args[4]  bearer credential
-- args[5]  number of members
-- args[6]  a file with each member's token on a line, if {token} is used
--
-- A reply below 400 is confirmed, or only one with the status in $EXPECTED_STATUS if that is set.
--
-- The members are the users who have tokens. They like one target in turn, and move to a new target
-- once all have liked it. {turn} advances to the next member, and expands to the current target.
-- A {member} or {token} after it expands to that member's number or token.
--
-- {fan}, {reader} and {writer} draw a member from the first quarter, the middle half and the last
-- quarter. {liked} is a target that seed-skewed-likes.sql has had that fan like.
local cumulativeWeights = {}
local cycle, position = {}, 0
local userNumber, userSuffix = 0, nil
local members, member, lap, tokens = 0, 0, 0, {}

local function drawTarget()
  local low, high = 1, #cumulativeWeights
  local point = math.random() * cumulativeWeights[high]
  while low < high do
    local middle = math.floor((low + high) / 2)
    if cumulativeWeights[middle] < point then low = middle + 1 else high = middle end
  end
  return low
end

-- An odd stride gives every 32-bit number once, in a scattered order that does not flatter an index.
local function drawUser()
  userNumber = (userNumber + 2654435761) % 4294967296
  return userNumber .. userSuffix
end

local function drawTurn()
  member = member % members + 1
  if member == 1 then lap = lap + 1 end
  return lap .. userSuffix
end

local function memberBetween(from, to)
  return function()
    member = math.random(from * members + 1, to * members)
    return member
  end
end

local drawers = {
  target = drawTarget,
  user = drawUser,
  turn = drawTurn,
  fan = memberBetween(0, 0.25),
  reader = memberBetween(0.25, 0.75),
  writer = memberBetween(0.75, 1),
  liked = function() return 101 + (member + 25 * math.random(80)) % 2000 end,
  member = function() return member end,
  token = function() return tokens[member] end,
}

-- Returns the template's pieces, with a gap after each literal, and the drawer that fills each gap.
local function compile(template)
  local pieces, draws = {}, {}
  for literal, name in template:gmatch("(.-){(%a+)}") do
    draws[#draws + 1] = assert(drawers[name], name)
    pieces[2 * #draws - 1], pieces[2 * #draws] = literal, ""
  end
  pieces[#pieces + 1] = template:match("[^}]*$")
  return { pieces = pieces, draws = draws }
end

local threads = {}
local expectedStatus = tonumber(os.getenv("EXPECTED_STATUS") or "")
unexpected = 0

-- wrk skips the parsing of replies unless this function exists.
if expectedStatus then
  function response(status)
    if status ~= expectedStatus then unexpected = unexpected + 1 end
  end
end

function setup(thread)
  threads[#threads + 1] = thread
  thread:set("threadNumber", #threads)
end

function init(args)
  local targets, run = tonumber(args[2]), tonumber(args[3])
  math.randomseed(run * 1000 + threadNumber)
  userSuffix = "-" .. run .. "-" .. threadNumber
  for rank = 1, targets do
    cumulativeWeights[rank] = (cumulativeWeights[rank - 1] or 0) + 1 / rank
  end
  members = tonumber(args[5])
  if args[6] then
    for token in io.lines(args[6]) do tokens[#tokens + 1] = token end
  end
  for method, path in args[1]:gmatch("(%u+) (%S+)") do
    cycle[#cycle + 1] = compile(wrk.format(method, path, { Authorization = "Bearer " .. args[4] }, ""))
  end
end

function request()
  position = position % #cycle + 1
  local pieces, draws = cycle[position].pieces, cycle[position].draws
  for i = 1, #draws do
    pieces[2 * i] = draws[i]()
  end
  return table.concat(pieces)
end

function done(summary, latency)
  local errors = summary.errors
  local refused = expectedStatus and 0 or errors.status
  for _, thread in ipairs(threads) do refused = refused + thread:get("unexpected") end
  print(string.format(
    '{"confirmed": %d, "failed": %d, "p50Micros": %d, "p99Micros": %d}',
    summary.requests - refused,
    refused + errors.connect + errors.read + errors.write + errors.timeout,
    latency:percentile(50),
    latency:percentile(99)))
end
