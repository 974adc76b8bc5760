-- The phones that may have changed, so that a bad one is listed before a message needs it.
SELECT saved.subscriber_id, s.phone
FROM (SELECT DISTINCT subscriber_id FROM events
      WHERE station = $1 AND number > $2 AND number <= $3
        AND type IN ('subscriber.added', 'subscriber.edited')) saved,
LATERAL (SELECT phone FROM subscribers
         WHERE station = $1 AND id BETWEEN saved.subscriber_id AND saved.subscriber_id
         ORDER BY id LIMIT 1) s
WHERE s.phone IS NOT NULL
