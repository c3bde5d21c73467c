-- Every script takes a partition's state as KEYS[1], and its change stream as KEYS[2]. Those about
-- ownership add KEYS[3], a sorted set of the owner's running gateways by time of last heartbeat.
-- The client appends two arguments to every call: the server's identity as INFO has just given it,
-- and the database that the gateway stores into.
--
-- The stream's entries have the ids <epoch>-<1, 2, 3...>. The state is a hash:
--   owner       the database that the partition belongs to: <deployment>/<instance>
--   heartbeats  rises while a gateway of the owner is alive
--   identity    the Redis process and replication history that the epoch was proposed in
--   epoch       names a period in which Redis cannot have lost any of the partition's data
--   open        1 once PostgreSQL has recorded the epoch
--   last        the number of the epoch's last entry
--   committed   PostgreSQL has every entry up to this number
--   stored      the stored watermark: the same, and their drain batch is acknowledged too
--   refused     no entry after this number held a change that became a dead letter
--   backlog     the number of changes in the stream, of any epoch
--   skipped     how many of those were not accepted, and only take up room
--   generation  the last generation that was given to a cached target
--   round       the drain batch's number. Taking and acknowledging raise it, so a late drain fails.
--   lease       until this time, in ms, the pending entries are left to the drain that took them
--   roster      always 0. A gateway of version 0.1 reads it during a rolling upgrade.

local STATE, STREAM = KEYS[1], KEYS[2]
local IDENTITY, OWNER = ARGV[#ARGV - 1], ARGV[#ARGV]
local GROUP = 'drain'

-- Formats an integer. Lua's own conversion keeps only 14 digits.
local function digits(number)
  return string.format('%d', number)
end

local function deploymentOf(owner)
  return string.match(owner, '^[^/]*')
end

-- Returns nil unless the partition belongs to the caller's database, an epoch is open, and Redis
-- can have lost nothing since that was proposed.
local function validState()
  local fields = redis.call('HMGET', STATE, 'owner', 'identity', 'open', 'epoch', 'last', 'committed',
    'stored', 'refused', 'backlog', 'skipped', 'generation', 'round', 'lease')
  if fields[1] ~= OWNER or fields[2] ~= IDENTITY or fields[3] ~= '1' then
    return nil
  end
  return {
    epoch = tonumber(fields[4]), last = tonumber(fields[5]), committed = tonumber(fields[6]),
    stored = tonumber(fields[7]), refused = tonumber(fields[8]), backlog = tonumber(fields[9]),
    skipped = tonumber(fields[10]) or 0, generation = tonumber(fields[11]), batch = tonumber(fields[12]),
    lease = tonumber(fields[13]),
  }
end

-- The watermarks in replies: epoch, last, stored, refused, the accepted changes in the stream, and
-- whether entries of an earlier epoch are among them. With no valid state the epoch is 0.
local function watermarksOf(state)
  if not state then
    return {0, 0, 0, 0, 0, false}
  end
  -- Earlier epochs are drained first, so they are gone once anything of this one is stored.
  local inherited = state.stored == 0 and redis.call('XLEN', STREAM) > state.last
  return {state.epoch, state.last, state.stored, state.refused, math.max(state.backlog - state.skipped, 0), inherited}
end
