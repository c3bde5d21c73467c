-- The rules for one change. Each function moves the counts in the head, and returns a verdict and
-- the member's new record, if it has one. PostgreSQL is held to the same rules.
local SKIPPED, FIRST_TAP, CHANGED, UNCHANGED, BEHIND, KEY_REUSED, OVERFLOW = 0, 1, 2, 3, 4, 5, 6
local NONE = 0
local MAX_COUNT = 9007199254740991

-- Returns false, and changes nothing, if the count would leave its range.
local function move(head, counter, delta)
  local at = countIn(head, counter)
  local shown = head[at + VALUE] + head[at + DRIFT] + delta
  if shown > MAX_COUNT or shown < -MAX_COUNT then
    return false
  end
  head[at + VALUE] = head[at + VALUE] + delta
  return true
end

-- The later tap wins. At a tie the lower choice does, so a removal beats any other.
-- Returns the group's position among the reactions, and whether the tap wins there.
local function challenge(reactions, group, choice, version)
  for at = 1, #reactions, 3 do
    if reactions[at] == group then
      local standing = reactions[at + 2]
      return at, version > standing or (version == standing and choice < reactions[at + 1])
    end
  end
  return #reactions + 1, true
end

local function tap(head, record, group, choice, version)
  if record == '' and choice ~= NONE and move(head, choice, 1) then
    return FIRST_TAP, cmsgpack.pack(group, choice, version)
  end
  local reactions = {cmsgpack.unpack(record)}
  local at, wins = challenge(reactions, group, choice, version)
  local previous = reactions[at + 1] or NONE
  if not wins then
    return choice == previous and UNCHANGED or BEHIND
  end
  if choice ~= previous then
    if choice ~= NONE and not move(head, choice, 1) then
      return OVERFLOW
    end
    if previous ~= NONE then
      move(head, previous, -1)
    end
  end
  reactions[at], reactions[at + 1], reactions[at + 2] = group, choice, version
  return choice == previous and UNCHANGED or CHANGED, cmsgpack.pack(unpack(reactions))
end

-- An addition without a key has no record: false.
local function add(head, record, counter, delta)
  if record and record ~= '' then
    return cmsgpack.unpack(record) == delta and UNCHANGED or KEY_REUSED
  end
  if not move(head, counter, delta) then
    return OVERFLOW
  end
  return delta == 0 and UNCHANGED or CHANGED, record and cmsgpack.pack(delta)
end

-- Joins PostgreSQL's record of a member and a doubtful one. For a key, PostgreSQL's stands.
local function merge(stored, doubtful)
  if stored == '' then
    return doubtful
  end
  local reactions, others = {cmsgpack.unpack(stored)}, {cmsgpack.unpack(doubtful)}
  for from = 1, #others - 2, 3 do
    local at, wins = challenge(reactions, unpack(others, from, from + 2))
    if wins then
      reactions[at], reactions[at + 1], reactions[at + 2] = unpack(others, from, from + 2)
    end
  end
  return cmsgpack.pack(unpack(reactions))
end
