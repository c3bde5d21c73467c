-- Takes the rows of the reactions files, in COPY's text format.
COPY read_reactions (file, is_own, line, counter, group_id, target, user_id, at) FROM STDIN
