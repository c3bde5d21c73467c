-- These let a ranking start from the largest gains. Only a trending counter's changes wait while they
-- are built.
CREATE INDEX hourly_gains_by_size ON hourly_gains (counter, hour, gain DESC, target) WHERE gain > 0;
CREATE INDEX recent_losses_by_size ON recent_gains (counter, period, gain, target) WHERE gain < 0;
