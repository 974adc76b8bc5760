-- ?1 key, ?2 path, ?3 body, ?4 target, ?5 its digest if it is imported, ?6 now.
-- Subscribers and meters go first, but nothing overtakes its own subscriber's earlier operations,
-- nor one that may free a serial or an account number.
WITH owner (id) AS (
    SELECT CASE WHEN ?2 = '/v1/subscribers' THEN ?1
                WHEN ?2 GLOB '/v1/subscribers/*' THEN ?4
                ELSE coalesce(lower(?3 ->> 'subscriber_id'),
                              (SELECT subscriber_id FROM operations WHERE key = ?4),
                              (SELECT subscriber_id FROM owners WHERE id = ?4)) END
)
INSERT INTO operations (key, path, body, target, import_digest, saved_at, subscriber_id, stage)
SELECT ?1, ?2, ?3, ?4, ?5, ?6, id,
       CASE WHEN ?2 NOT IN ('/v1/subscribers', '/v1/meters') THEN 1
            ELSE EXISTS (SELECT 1 FROM operations INDEXED BY operations_outside_copy
                         WHERE subscriber_id = owner.id AND in_copy = 0
                           AND state <> 'applied' AND stage = 1)
                 OR EXISTS (SELECT 1 FROM operations INDEXED BY operations_freeing_names
                            WHERE state = 'pending'
                              AND (path GLOB '/v1/meters/*' OR path GLOB '/v1/subscribers/*')) END
FROM owner
