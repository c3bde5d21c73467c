-- The rules for one change. Each function moves the counts in the head, and returns a verdict and
-- the member's new record, if it has one. PostgreSQL is held to the same rules.
--
-- A user's record is a reaction for each of their groups: group, choice, version. A key's record is
-- its delta.

local REACTION, REACTION_BYTES, DELTA = '>i4i4i8', 16, '>i8'
local SKIPPED, FIRST_TAP, CHANGED, UNCHANGED, BEHIND, KEY_REUSED, OVERFLOW = 0, 1, 2, 3, 4, 5, 6
local NONE = 0
local MAX_COUNT = 9007199254740991

-- Returns false, and changes nothing, if the count would leave its range.
local function move(head, counter, delta)
  local at = placeOf(head, counter) or append(head, counter)
  local count = head[at] + delta
  if count > MAX_COUNT or count < -MAX_COUNT then
    return false
  end
  head[at] = count
  return true
end

-- The later tap wins. At a tie the lower choice does, so a removal beats any other.
-- Returns the choice that it met, and the record with the reaction in it, or false if it lost.
local function challenge(record, reaction)
  local group, choice, version = struct.unpack(REACTION, reaction)
  for at = 1, #record, REACTION_BYTES do
    local heldGroup, held, heldVersion, after = struct.unpack(REACTION, record, at)
    if heldGroup == group then
      local wins = version > heldVersion or (version == heldVersion and choice < held)
      return held, wins and string.sub(record, 1, at - 1) .. reaction .. string.sub(record, after)
    end
  end
  return NONE, record .. reaction
end

local function tap(head, record, choice, reaction)
  if record == '' and choice ~= NONE and move(head, choice, 1) then
    return FIRST_TAP, reaction
  end
  local previous, won = challenge(record, reaction)
  if choice == previous then
    return UNCHANGED, won
  elseif not won then
    return BEHIND
  elseif choice ~= NONE and not move(head, choice, 1) then
    return OVERFLOW
  end
  if previous ~= NONE then
    move(head, previous, -1)
  end
  return CHANGED, won
end

-- An addition without a key has no record: false.
local function add(head, record, counter, delta)
  if record and record ~= '' then
    return struct.unpack(DELTA, record) == delta and UNCHANGED or KEY_REUSED
  end
  if not move(head, counter, delta) then
    return OVERFLOW
  end
  return delta == 0 and UNCHANGED or CHANGED, record and struct.pack(DELTA, delta)
end

-- Joins PostgreSQL's record of a member and a doubtful one. For a key, PostgreSQL's stands.
local function merge(stored, doubtful)
  if stored == '' then
    return doubtful
  end
  for last = REACTION_BYTES, #doubtful, REACTION_BYTES do
    local _, won = challenge(stored, string.sub(doubtful, last - REACTION_BYTES + 1, last))
    stored = won or stored
  end
  return stored
end
