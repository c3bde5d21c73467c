-- A wrk script that sends one kind of request, and reports in JSON on its last line.
--
-- args[1]  method
-- args[2]  path, in which each {target} and {user} is drawn afresh for each request
-- args[3]  number of targets; ids are 1 to that number, drawn by Zipf's law with exponent 1
-- args[4]  number of this run; no user appears twice in a run, or in two runs
-- args[5]  bearer credential
-- args[6]  number of members
-- args[7]  a file with each member's token on a line, if {token} is used
--
-- A reply below 400 is confirmed, or only one with the status in $EXPECTED_STATUS if that is set.
--
-- The members are the users who have tokens. They like one target in turn, and move to a new target
-- once all have liked it. {turn} advances to the next member, and expands to the current target.
-- A {member} or {token} after it expands to that member's number or token.
local cumulativeWeights = {}
local literals, draws = {}, {}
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

local drawers = {
  target = drawTarget,
  user = drawUser,
  turn = drawTurn,
  member = function() return member end,
  token = function() return tokens[member] end,
}

local function compile(template)
  for literal, name in template:gmatch("(.-){(%a+)}") do
    literals[#literals + 1], draws[#draws + 1] = literal, assert(drawers[name], name)
  end
  literals[#literals + 1] = template:match("[^}]*$")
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
  local method, path, targets, run = args[1], args[2], tonumber(args[3]), tonumber(args[4])
  math.randomseed(run * 1000 + threadNumber)
  userSuffix = "-" .. run .. "-" .. threadNumber
  for rank = 1, targets do
    cumulativeWeights[rank] = (cumulativeWeights[rank - 1] or 0) + 1 / rank
  end
  members = tonumber(args[6])
  if args[7] then
    for token in io.lines(args[7]) do tokens[#tokens + 1] = token end
  end
  compile(wrk.format(method, path, { Authorization = "Bearer " .. args[5] }, ""))
end

local pieces = {}

function request()
  for i = 1, #draws do
    pieces[2 * i - 1], pieces[2 * i] = literals[i], draws[i]()
  end
  pieces[2 * #draws + 1] = literals[#literals]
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
