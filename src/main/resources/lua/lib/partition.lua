-- A partition has a state and a stream. They are KEYS[1] and KEYS[2] of every script that includes
-- this file.
--
-- The stream's entries have the ids <epoch>-<1, 2, 3...>. The state is a hash:
--   identity    the Redis process and replication history that the epoch was proposed in
--   epoch       names one unbroken life of the partition's data
--   open        1 once PostgreSQL has recorded the epoch
--   last        the number of the epoch's last entry
--   committed   PostgreSQL has every entry up to this number
--   stored      the same, and their round is settled too
--   refused     no entry after this number held a change that became a dead letter
--   backlog     the changes in the stream, of any epoch; skipped ones take room, and count too
--   generation  the last number that was given to a cached target
--   round       rises when entries are delivered and at each settle, so that a late settle fails
--   lease       until this time, in ms, the pending entries are left to the drain that took them
--   roster      the scale of the partition's roster, as sieve.lua has it

local STATE, STREAM = KEYS[1], KEYS[2]
local GROUP = 'drain'

-- Lua's own conversion keeps only 14 digits.
local function digits(number)
  return string.format('%d', number)
end

local function nowMicros()
  local time = redis.call('TIME')
  return time[1] * 1000000 + time[2]
end

-- Changes with every restart and failover, after which data may be missing.
local function identity()
  local info = redis.call('INFO', 'server', 'replication')
  local _, runId = string.find(info, 'run_id:', 1, true)
  local _, replicationId = string.find(info, 'master_replid:', runId, true)
  return string.sub(info, runId + 1, runId + 40) .. string.sub(info, replicationId + 1, replicationId + 40)
end

-- Returns nil unless an epoch is open, and Redis can have lost nothing since it was proposed.
local function trustedState()
  local fields = redis.call('HMGET', STATE, 'identity', 'open', 'epoch', 'last', 'committed', 'stored',
    'refused', 'backlog', 'generation', 'round', 'lease', 'roster')
  if fields[2] ~= '1' or fields[1] ~= identity() then
    return nil
  end
  return {
    epoch = tonumber(fields[3]), last = tonumber(fields[4]), committed = tonumber(fields[5]),
    stored = tonumber(fields[6]), refused = tonumber(fields[7]), backlog = tonumber(fields[8]),
    generation = tonumber(fields[9]), round = tonumber(fields[10]), lease = tonumber(fields[11]),
    roster = tonumber(fields[12]),
  }
end

-- The "mark" in replies. With no trusted state, all five numbers are 0.
local function markOf(state)
  if not state then
    return {0, 0, 0, 0, 0}
  end
  return {state.epoch, state.last, state.stored, state.refused, state.backlog}
end
