WITH made AS (
    SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) AS made
        (station, webhook_id, event, attempt, was_retry, attempted_at, duration_ms, status, error,
         retry_at)
), settled AS (
    DELETE FROM webhook_retries
    WHERE ctid = ANY (ARRAY(
        SELECT (SELECT ctid FROM webhook_retries r
                WHERE r.station = made.station AND r.webhook_id = made.webhook_id
                  AND r.event BETWEEN made.event AND made.event ORDER BY r.event LIMIT 1)
        FROM made WHERE was_retry = 1 AND retry_at IS NULL))
), planned AS (
    INSERT INTO webhook_retries (station, webhook_id, event, attempts, due_at)
    SELECT station, webhook_id, event, attempt, retry_at FROM made WHERE retry_at IS NOT NULL
    ON CONFLICT (station, webhook_id, event)
    DO UPDATE SET attempts = excluded.attempts, due_at = excluded.due_at
)
INSERT INTO webhook_attempts (station, webhook_id, event, attempt, attempted_at, duration_ms, status,
                              error, retry_at)
SELECT station, webhook_id, event, attempt, attempted_at, duration_ms, nullif(status, 0), error,
       retry_at
FROM made
