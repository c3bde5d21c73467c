-- Returns the key of the sieve that is being built, its scale, and a function that sets the scale:
-- for the partial target in KEYS[4], or else for the roster. Returns nil if it can have none.
local function sieveInHand(state)
  local key = KEYS[BEFORE_TARGETS + 1]
  if state and not key then
    return ROSTER, state.roster, function(scale)
      redis.call('HSET', STATE, 'roster', scale)
    end
  end
  local head = state and readHead(key, state)
  if head and head[COVERAGE] == PARTIAL then
    return sieveOf(key), head[SIEVE], function(scale)
      head[SIEVE] = scale
      redis.call('HSET', key, HEAD, packHead(head))
    end
  end
end
