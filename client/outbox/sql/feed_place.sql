-- Where the download stands, how many operations are in doubt (up to one more than ?1), and ?1 keys
-- to ask about: those, and in the room that is left the latest refused payments.
WITH in_doubt AS MATERIALIZED (
    SELECT key FROM operations
    WHERE state = 'pending' AND (attempts > 0 OR imported) AND NOT in_copy LIMIT ?1 + 1
), refused AS (
    SELECT key FROM operations WHERE state = 'blocked' AND path = '/v1/payments'
    ORDER BY position DESC LIMIT max(?1 - (SELECT count(*) FROM in_doubt), 0)
)
SELECT json_object('cursor', cursor, 'complete', complete,
                   'in_doubt', (SELECT count(*) FROM in_doubt),
                   'keys', (SELECT group_concat(key)
                            FROM (SELECT key FROM in_doubt UNION ALL SELECT key FROM refused)))
FROM phone
