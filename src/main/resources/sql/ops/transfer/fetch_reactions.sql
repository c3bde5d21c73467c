-- Rows: the next batch of reactions, as arrange.sql has them. Each batch is one transaction.
FETCH 4000 FROM reactions
