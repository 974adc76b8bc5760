SELECT webhook_json(id), event
FROM webhooks
WHERE state <> 'removed' AND (:after IS NULL OR event > :after)
ORDER BY event LIMIT :limit
