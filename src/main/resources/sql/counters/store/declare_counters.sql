-- Records the declared counters, and keeps those that are no longer declared.
-- $1 ids, $2 types, $3 names, $4 kinds, $5 groups, $6 type ids.
INSERT INTO counters AS known (id, type, name, kind, group_name, type_id)
SELECT * FROM unnest($1::integer[], $2::text[], $3::text[], $4::text[], $5::text[], $6::integer[])
ON CONFLICT (id) DO UPDATE SET kind = excluded.kind, group_name = excluded.group_name
WHERE (known.kind, known.group_name) <> (excluded.kind, excluded.group_name)
