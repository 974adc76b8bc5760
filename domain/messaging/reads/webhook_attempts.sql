SELECT (SELECT to_json(item) FROM (
           SELECT a.event AS number, (SELECT type FROM events WHERE number = a.event), a.attempt,
                  time_text(a.attempted_at) AS attempted_at,
                  coalesce(a.status / 100 = 2, false) AS delivered, a.status, a.error,
                  a.duration_ms, time_text(a.retry_at) AS retry_at) item),
       a.number
FROM webhook_attempts a
WHERE a.webhook_id = :id AND (:after IS NULL OR a.number < :after)
  AND (:number IS NULL OR a.event = :number)
  AND (:delivered IS NULL OR coalesce(a.status / 100 = 2, false) = :delivered)
ORDER BY a.number DESC LIMIT :limit
