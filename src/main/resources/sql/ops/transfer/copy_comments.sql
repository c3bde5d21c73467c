-- Takes the rows of the comments file, in COPY's text format.
COPY read_comments (line, counter, target, comment_id, parent_id, user_id, at, text) FROM STDIN
