#!lua
-- Does nothing. With no flags in its first line, Redis refuses it wherever it would refuse a write:
-- on a replica, out of memory, unable to save, or without the slot.
--
-- KEYS[1]  any key of the slot in question
--
-- Reply: 1
return 1
