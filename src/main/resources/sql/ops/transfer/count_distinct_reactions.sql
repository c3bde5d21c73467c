-- One row: the number of distinct reactions.
SELECT count(*) FROM distinct_reactions
