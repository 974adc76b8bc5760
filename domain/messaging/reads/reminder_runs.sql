SELECT reminder_run_json(r, :digits), event
FROM reminder_runs r
WHERE :after IS NULL OR event < :after
ORDER BY event DESC LIMIT :limit
