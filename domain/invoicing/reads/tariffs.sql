SELECT tariff_json(t, :digits), event
FROM tariffs t
WHERE (:after IS NULL OR event < :after)
  AND (:subscriber_id IS NULL OR subscriber_id = :subscriber_id)
  AND CASE :owner WHEN 'station' THEN subscriber_id IS NULL
                  WHEN 'subscriber' THEN subscriber_id IS NOT NULL ELSE true END
ORDER BY event DESC LIMIT :limit
