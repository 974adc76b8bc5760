-- Where the download stands, and the operations in doubt: up to one more than ?1.
SELECT json_object('cursor', (SELECT cursor FROM phone), 'complete', (SELECT complete FROM phone),
                   'in_doubt', count(*), 'keys', group_concat(key))
FROM (SELECT key FROM operations
      WHERE state = 'pending' AND (attempts > 0 OR imported) AND NOT in_copy LIMIT ?1 + 1)
