-- Takes the rows of the reactions files, in COPY's text format.
COPY read_reactions (file, line, counter, group_id, target, user_id, at) FROM STDIN
