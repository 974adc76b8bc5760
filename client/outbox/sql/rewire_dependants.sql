-- What was held for ?1 now names its correction ?2, and queues behind it in the same order.
WITH RECURSIVE dependants (key) AS (
    SELECT child FROM needs WHERE parent = ?1 AND child <> ?2
    UNION
    SELECT child FROM dependants CROSS JOIN needs ON parent = dependants.key WHERE child <> ?2
), moved AS MATERIALIZED (
    SELECT key,
           (SELECT max(position) FROM operations) + row_number() OVER (ORDER BY position) AS position
    FROM operations WHERE key IN dependants AND state = 'held'
), correction AS MATERIALIZED (
    SELECT subscriber_id, stage, (SELECT subscriber_id FROM operations WHERE key = ?1) AS was_of
    FROM operations WHERE key = ?2
)
UPDATE operations
SET state = 'pending', position = moved.position,
    stage = max(operations.stage, correction.stage),
    path = replace(replace(path, ?1, ?2), upper(?1), ?2),
    body = replace(replace(body, ?1, ?2), upper(?1), ?2),
    target = replace(target, ?1, ?2),
    subscriber_id = iif(operations.subscriber_id = was_of
                        AND coalesce(lower(body ->> 'subscriber_id'), ?1) = ?1,
                        correction.subscriber_id, operations.subscriber_id)
FROM moved, correction WHERE operations.key = moved.key
