-- Rows: the type's name and the name of each group of reactions that type $1 has ever had.
SELECT DISTINCT type, group_name FROM counters WHERE type_id = $1 AND kind = 'reaction'
