-- The rules for one change, which ChangeStore follows too. applyTap and applyIncrement update the
-- counts in the header, and return a status and the member's new record, if it has one.
--
-- A user's record has a reaction for each of their groups: group, choice, version. An idempotency
-- key's record is its delta.

local REACTION, REACTION_BYTES, DELTA = '>i4i4i8', 16, '>i8'
local SKIPPED, FIRST_TAP, CHANGED, UNCHANGED, SUPERSEDED, REFUSED, OVERFLOW = 0, 1, 2, 3, 4, 5, 6
local NONE = 0
local MAX_COUNT = 9007199254740991

-- A target's access is kept as a count with this id: its owner's fingerprint times 4, plus its state.
local ACCESS = 1
local LOCKED, HIDDEN, DELETED = 1, 2, 3

local function accessOf(header)
  local at = indexOf(header, ACCESS)
  return at and header[at] or 0
end

-- Follows TargetAccess.refusalOf, from which the gateway gets the reason. The actor is the acting
-- user's fingerprint, negated if they may not be the owner, or 0 if there is no such user.
local function refuses(access, actor)
  local state = access % 4
  local owner = (access - state) / 4
  return state == DELETED
    or (actor ~= 0 and (state == LOCKED or actor == -owner or (state == HIDDEN and actor ~= owner)))
end

-- Returns false, and changes nothing, if the count would leave its range.
local function addToCount(header, counter, delta)
  local at = indexOf(header, counter) or append(header, counter)
  local count = header[at] + delta
  if count > MAX_COUNT or count < -MAX_COUNT then
    return false
  end
  header[at] = count
  return true
end

-- The later tap wins. At a tie the lower choice wins, so a removal beats any other.
-- Returns the previous choice, and the record with the reaction in it (false if the reaction lost).
local function mergeReaction(record, reaction)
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

local function applyTap(header, record, choice, reaction)
  if record == '' and choice ~= NONE and addToCount(header, choice, 1) then
    return FIRST_TAP, reaction
  end
  local previous, won = mergeReaction(record, reaction)
  if choice == previous then
    return UNCHANGED, won
  elseif not won then
    return SUPERSEDED
  elseif choice ~= NONE and not addToCount(header, choice, 1) then
    return OVERFLOW
  end
  if previous ~= NONE then
    addToCount(header, previous, -1)
  end
  return CHANGED, won
end

-- For an increment without a key, the record is false.
local function applyIncrement(header, record, counter, delta)
  if record and record ~= '' then
    return struct.unpack(DELTA, record) == delta and UNCHANGED or REFUSED
  end
  if not addToCount(header, counter, delta) then
    return OVERFLOW
  end
  return delta == 0 and UNCHANGED or CHANGED, record and struct.pack(DELTA, delta)
end

-- Merges PostgreSQL's record of a member with the pending overlay's. For a key, PostgreSQL's wins.
local function mergeRecords(stored, overlay)
  if stored == '' then
    return overlay
  end
  for last = REACTION_BYTES, #overlay, REACTION_BYTES do
    local _, won = mergeReaction(stored, string.sub(overlay, last - REACTION_BYTES + 1, last))
    stored = won or stored
  end
  return stored
end
