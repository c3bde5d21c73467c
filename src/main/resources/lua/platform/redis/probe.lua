#!lua
-- Tells whether a server can be used, and writes nothing. With no flags in its first line, Redis
-- refuses it wherever it would refuse a write: on a replica, out of memory, unable to save, or
-- without the slot.
--
-- KEYS[1]  any key of the slot in question
--
-- Reply: 1, or an error that names a command which the gateway needs and its user may not run

local key = KEYS[1]
local NEEDED = {
  {'HGET', key, ''}, {'HMGET', key, ''}, {'HSET', key, '', ''}, {'HDEL', key, ''}, {'HLEN', key},
  {'HSCAN', key, 0}, {'HINCRBY', key, '', 0}, {'EXISTS', key}, {'UNLINK', key}, {'RENAME', key, key},
  {'PEXPIRE', key, 0}, {'PERSIST', key}, {'SET', key, ''}, {'MGET', key}, {'PSETEX', key, 0, ''},
  {'BITFIELD', key}, {'BITFIELD_RO', key}, {'BITOP', 'OR', key, key}, {'SCAN', 0},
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
