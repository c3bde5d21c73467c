-- Creates $1 partitions if there are none.
-- Epochs are times, and these start at the present, so no cache from before them is ever valid.
INSERT INTO partitions (id, epoch)
SELECT generate_series(0, $1::integer - 1), (extract(epoch FROM now()) * 1000000)::bigint
WHERE NOT EXISTS (SELECT FROM partitions)
