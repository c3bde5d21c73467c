-- Commits. Chaining the next transaction to it keeps this session behind a pooler.
COMMIT AND CHAIN
