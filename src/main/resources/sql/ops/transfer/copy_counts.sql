-- Takes the rows of the counts file, in COPY's text format.
COPY read_counts (line, counter, target, value) FROM STDIN
