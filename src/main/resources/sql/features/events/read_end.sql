-- One row: the last position that was given out.
SELECT published FROM event_feed
