-- The next upload, of at most ?1 operations and about ?2 bytes.
-- An operation goes only once its parents are confirmed, so that a parent's refusal cannot spread
-- to it, and while it waits so does all that follows for its subscriber. One whose subscriber is
-- not known might be anyone's, so it neither overtakes nor is overtaken.
WITH queued AS (
    SELECT position, subscriber_id, EXISTS (SELECT 1 FROM needs WHERE child = key) AS waits
    FROM operations
    WHERE state = 'pending' AND stage = (SELECT min(stage) FROM operations WHERE state = 'pending')
    ORDER BY position LIMIT 4 * ?1
), judged AS MATERIALIZED (
    SELECT position, max(waits) OVER (PARTITION BY subscriber_id ORDER BY position) AS stalled,
           subscriber_id IS NULL AND max(waits) OVER (ORDER BY position) AS bars
    FROM queued
), ready AS (
    SELECT position FROM judged
    WHERE NOT stalled AND position < (SELECT coalesce(min(position), 9e18) FROM judged WHERE bars)
    ORDER BY position LIMIT (SELECT min(coalesce(batch_limit, ?1), ?1) FROM phone)
)
SELECT json_group_array(json_object('key', key, 'path', path, 'body', json(body)))
FROM (SELECT *, sum(length(body)) OVER (ORDER BY position) - length(body) AS bytes_before
      FROM operations WHERE position IN ready ORDER BY position)
WHERE bytes_before < ?2
