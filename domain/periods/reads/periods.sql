SELECT period_json(p), time_cursor(until)
FROM periods p
WHERE :after IS NULL OR until < cursor_time(:after)
ORDER BY until DESC LIMIT :limit
