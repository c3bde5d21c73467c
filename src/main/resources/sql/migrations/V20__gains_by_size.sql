-- These let a ranking start from the largest gains, and sum one target's hours with one lookup. While
-- they are built, a partition's drain waits at its first change to a trending counter.
ALTER TABLE hourly_gains
  DROP CONSTRAINT hourly_gains_pkey,
  ADD CONSTRAINT hourly_gains_pkey PRIMARY KEY (target, counter, hour);

-- The predicate holds for every row. It keeps this index from the search for one target.
CREATE INDEX hourly_gains_by_size ON hourly_gains (counter, hour, gain DESC, target) WHERE hour >= 0;
CREATE INDEX recent_losses_by_size ON recent_gains (counter, period, gain, target) WHERE gain < 0;
