INSERT INTO feed
SELECT value ->> 'type', value ->> 'id', value, (SELECT pages FROM phone),
       value -> 'subscriber', value -> 'meters', value -> 'invoices'
FROM json_each(?1, '$.items')
