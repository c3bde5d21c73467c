-- One row: the counters for which some gateway has events on, and those for which one has trending
-- on. A gateway that was killed counts for a while longer, because its backlog may still be waiting.
SELECT ARRAY(SELECT unnest(events) FROM gateways WHERE seen_at > now() - interval '10 minutes'),
  ARRAY(SELECT unnest(trending) FROM gateways WHERE seen_at > now() - interval '10 minutes')
