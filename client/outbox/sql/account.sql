-- All that the view of account ?1 is made from, with the tariffs in force at ?2.
WITH in_force AS (
    SELECT subscriber_id, tariff, julianday(tariff ->> 'effective_from') AS starts, event
    FROM tariffs
    WHERE (subscriber_id IS NULL OR subscriber_id = ?1)
      AND unixepoch(tariff ->> 'effective_from') <= ?2 / 1000
      AND coalesce(unixepoch(tariff ->> 'effective_until') > ?2 / 1000, true)
), outside AS MATERIALIZED (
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
    'currency_digits', coalesce(station ->> 'currency_digits', 2),
    'own_tariff', json((SELECT tariff FROM in_force WHERE subscriber_id IS NOT NULL
                        ORDER BY starts DESC, event DESC LIMIT 1)),
    'general_tariff', json((SELECT tariff FROM in_force WHERE subscriber_id IS NULL
                            ORDER BY starts DESC, event DESC LIMIT 1)),
    'operations', (
        SELECT json_group_array(json_object(
            'key', key, 'path', path, 'state', state, 'target', target, 'body', json(body),
            'answer', json(answer),
            'undone', json((SELECT coalesce(answer, body) FROM operations WHERE key = own.target))))
        FROM (SELECT * FROM outside WHERE state IN ('pending', 'applied') ORDER BY position) own))
FROM phone LEFT JOIN accounts ON id = ?1
