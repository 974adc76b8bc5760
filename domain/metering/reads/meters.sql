SELECT meter_json(m), event
FROM meters m
WHERE event > coalesce(:after, 0)
  AND (:subscriber_id IS NULL OR subscriber_id = :subscriber_id)
  AND (:in_service IS NULL OR in_service = :in_service)
ORDER BY event LIMIT :limit
