-- ?1 key, ?2 its new state, ?3 status, ?4 answer, ?5 now.
UPDATE operations
SET state = ?2, status = ?3, answer = ?4, settled_at = ?5,
    in_copy = in_copy AND ?2 = 'applied',
    subscriber_id = coalesce(subscriber_id, ?4 ->> 'subscriber_id')
WHERE key = ?1
