-- $1 ids, $2 types, $3 names, $4 kinds, $5 groups, $6 type ids, as the settings declare them.
-- Rows: a message for each declaration that would give stored data another meaning.
SELECT format('types.%s.%s: ', declared.type, declared.name) || CASE
    WHEN (known.type, known.name) <> (declared.type, declared.name)
      THEN format('the name hashes to the same number as %s.%s; choose another', known.type, known.name)
    WHEN known.kind <> declared.kind
      THEN format('kind is %s, but the counter has data of kind %s', declared.kind, known.kind)
    ELSE format('group is %s, but the counter has data in group %s', declared.group_name, known.group_name)
  END
FROM unnest($1::integer[], $2::text[], $3::text[], $4::text[], $5::text[], $6::integer[])
  AS declared (id, type, name, kind, group_name, type_id)
JOIN counters AS known USING (id)
WHERE CASE
  WHEN (known.type, known.name) <> (declared.type, declared.name) THEN true
  WHEN (known.kind, known.group_name) = (declared.kind, declared.group_name) THEN false
  ELSE EXISTS (SELECT FROM count_rows WHERE counter = known.id OFFSET 0)
END
