-- The subscriber that each id belongs to, whatever it is the id of. (books/statements.c says why the
-- look-ups are written as ranges.)
SELECT w.id, coalesce(
    (SELECT subscriber_id FROM meters WHERE id BETWEEN w.id AND w.id ORDER BY id LIMIT 1),
    (SELECT subscriber_id FROM invoices WHERE id BETWEEN w.id AND w.id ORDER BY id LIMIT 1),
    (SELECT subscriber_id FROM payments WHERE id BETWEEN w.id AND w.id ORDER BY id LIMIT 1),
    (SELECT subscriber_id FROM adjustments WHERE id BETWEEN w.id AND w.id ORDER BY id LIMIT 1),
    (SELECT id FROM subscribers WHERE id BETWEEN w.id AND w.id ORDER BY id LIMIT 1))
FROM unnest($1) AS w (id)
