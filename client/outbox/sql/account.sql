-- All that the view of account ?1 is made from.
WITH outside AS MATERIALIZED (
    SELECT * FROM operations WHERE subscriber_id = ?1 AND in_copy = 0
)
SELECT json_object(
    'account', json_object(
        'id', ?1, 'balance', NULL, 'estimated', NULL, 'subscriber', item -> 'subscriber',
        'meters', json(coalesce(item -> 'meters', '[]')),
        'invoices', json(coalesce(item -> 'invoices', '[]')),
        'reversals', json(coalesce(item -> 'reversals', '[]')),
        'pending', json_array(),
        'to_review', (SELECT json_group_array(key) FROM outside WHERE state IN ('blocked', 'held'))),
    'cycles', json(coalesce(item -> 'cycles', '[]')),
    'station', json(station),
    'operations', (
        SELECT json_group_array(json_object(
            'key', key, 'path', path, 'state', state, 'target', target, 'body', json(body),
            'answer', json(answer),
            'undone', json((SELECT coalesce(answer, body) FROM operations WHERE key = own.target))))
        FROM (SELECT * FROM outside WHERE state IN ('pending', 'applied') ORDER BY position) own))
FROM phone LEFT JOIN accounts ON id = ?1
