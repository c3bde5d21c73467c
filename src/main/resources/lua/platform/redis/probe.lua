#!lua
-- Checks that a server is usable, and writes nothing. The first line has no flags, so Redis refuses
-- the script wherever it would refuse a write: on a replica, when it is out of memory or cannot
-- save, or when it does not serve the slot.
--
-- KEYS[1]  any key of the slot in question
--
-- Reply: 1, or an error naming a command that the gateway needs but its Redis user may not run

local key = KEYS[1]
local NEEDED = {
  {'HGET', key, ''}, {'HMGET', key, ''}, {'HSET', key, '', ''}, {'HDEL', key, ''}, {'HLEN', key},
  {'HKEYS', key}, {'HSCAN', key, 0}, {'HINCRBY', key, '', 0}, {'EXISTS', key}, {'UNLINK', key}, {'RENAME', key, key},
  {'PEXPIRE', key, 0}, {'PERSIST', key}, {'GET', key}, {'SET', key, ''}, {'MGET', key}, {'PSETEX', key, 0, ''},
  {'BITFIELD', key}, {'BITFIELD_RO', key}, {'BITOP', 'OR', key, key}, {'GETRANGE', key, 0, 0}, {'SCAN', 0},
  {'ZADD', key, 0, ''}, {'ZREM', key, ''}, {'ZCARD', key}, {'ZREMRANGEBYSCORE', key, 0, 0},
  {'XADD', key, '*', '', ''}, {'XLEN', key}, {'XACK', key, '', 0}, {'XTRIM', key, 'MINID', 0},
  {'XINFO', 'STREAM', key}, {'XREVRANGE', key, '+', '-'},
  {'XGROUP', 'CREATE', key, '', 0}, {'XREADGROUP', 'GROUP', '', '', 'STREAMS', key, 0},
}

for _, command in ipairs(NEEDED) do
  if not redis.acl_check_cmd(unpack(command)) then
    return redis.error_reply('NOPERM the user may not run ' .. command[1])
  end
end
return 1
