WITH retries AS (
    DELETE FROM webhook_retries WHERE station = $1 AND webhook_id = $2
), attempts AS (
    DELETE FROM webhook_attempts WHERE station = $1 AND webhook_id = $2
)
DELETE FROM webhook_cursors WHERE station = $1 AND webhook_id = $2
