INSERT INTO feed
SELECT value ->> 'type', value ->> 'id', value, (SELECT pages FROM phone)
FROM json_each(?1, '$.items')
