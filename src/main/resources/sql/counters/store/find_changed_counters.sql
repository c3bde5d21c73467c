-- $1 ids, $2 types, $3 names, $4 kinds, $5 groups, $6 type ids, as the settings declare them.
-- Rows: each declaration that differs from the recorded one: its id; whether that conflicts only if the
-- counter has data; and a message about the conflict, or null if the counter is new.
SELECT id, (known.type, known.name) = (declared.type, declared.name),
  format('types.%s.%s: ', declared.type, declared.name) || CASE
    WHEN (known.type, known.name) <> (declared.type, declared.name)
      THEN format('the name hashes to the same number as %s.%s; choose another', known.type, known.name)
    WHEN known.kind <> declared.kind
      THEN format('kind is %s, but the counter has data of kind %s', declared.kind, known.kind)
    WHEN known.group_name <> declared.group_name
      THEN format('group is %s, but the counter has data in group %s', declared.group_name, known.group_name)
  END
FROM (
  SELECT unnest($1::integer[]) AS id, unnest($2::text[]) AS type, unnest($3::text[]) AS name, unnest($4::text[]) AS kind,
    unnest($5::text[]) AS group_name, unnest($6::integer[])
) AS declared
LEFT JOIN counters AS known USING (id)
WHERE (known.type, known.name, known.kind, known.group_name)
  IS DISTINCT FROM (declared.type, declared.name, declared.kind, declared.group_name)
