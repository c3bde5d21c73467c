-- Gives this transaction the isolation that statements rely on. It must precede any query.
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
