-- The subscriber that each id belongs to, whatever it is the id of. (domain/books/table_sql.c says
-- why the look-ups are written as ranges.)
SELECT w.id, (@owners@ LIMIT 1) FROM unnest($1) AS w (id)
