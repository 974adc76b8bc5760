-- The subscriber that each id belongs to, whatever it is the id of.
SELECT wanted.id, coalesce((SELECT subscriber_id FROM meters WHERE id = wanted.id),
                           (SELECT subscriber_id FROM invoices WHERE id = wanted.id),
                           (SELECT subscriber_id FROM payments WHERE id = wanted.id),
                           (SELECT subscriber_id FROM adjustments WHERE id = wanted.id),
                           (SELECT id FROM subscribers WHERE id = wanted.id))
FROM unnest($1) AS wanted (id)
