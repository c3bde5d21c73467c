-- One row: whether anything is stored about target $2 of type $1.
SELECT EXISTS (SELECT FROM count_rows WHERE target = $2 AND type = $1)
  OR EXISTS (SELECT FROM target_rows WHERE target = $2 AND type = $1)
