-- One row: the counters for which some gateway has events on, those for which one has trending on, those
-- for which one keeps a history, and the time zone of such a gateway. A gateway that was killed counts
-- for a while longer, because its backlog may still be waiting.
WITH recent AS MATERIALIZED (SELECT * FROM gateways WHERE seen_at > now() - interval '10 minutes')
SELECT ARRAY(SELECT unnest(events) FROM recent), ARRAY(SELECT unnest(trending) FROM recent),
  ARRAY(SELECT unnest(history) FROM recent), (SELECT max(history_zone) FROM recent WHERE history <> '{}')
