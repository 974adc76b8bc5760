SELECT subscriber_json(s, :digits), s.event
FROM bad_phones b JOIN subscribers s ON s.id = b.subscriber_id AND s.phone = b.phone
WHERE :after IS NULL OR s.event > :after
ORDER BY s.event LIMIT :limit
