SELECT (SELECT subscriber_json(s, :digits) FROM subscribers s WHERE s.id = p.id), event
FROM sms_preferences p
WHERE opted_out AND (:after IS NULL OR event > :after)
ORDER BY event LIMIT :limit
