-- Leases for $3 seconds up to $1 endpoints that have something due, those that have waited longest
-- first, and failing ones only if $2 is 1. A turn looks through at most 10,000 events.
-- Only for stations $4 to $5.
WITH due AS (
    SELECT c.station, c.webhook_id, least(s.last_event, c.position + 10000) AS through,
           s.id, s.currency, s.currency_digits, w.url, w.event_types, w.secret,
           CASE WHEN w.previous_secret_until > now() THEN w.previous_secret END AS previous_secret,
           s.last_event > c.position + 10000 AS more
    FROM webhook_cursors c,
    LATERAL (SELECT * FROM stations WHERE station = c.station LIMIT 1) s,
    LATERAL (SELECT * FROM webhooks WHERE station = c.station AND id = c.webhook_id LIMIT 1) w
    WHERE c.station BETWEEN $4 AND $5
      AND c.leased_until < now() AND c.paused_until < now() AND c.given_up IS NULL
      AND (c.failing_since IS NULL OR $2 = 1) AND w.state = 'enabled'
      AND (c.position < s.last_event
           OR (SELECT due_at FROM webhook_retries
               WHERE station = c.station AND webhook_id = c.webhook_id
               ORDER BY due_at LIMIT 1) <= now())
    ORDER BY c.leased_until
    LIMIT $1
    FOR UPDATE OF c SKIP LOCKED
)
UPDATE webhook_cursors c SET leased_until = now() + $3 * interval '1 second'
FROM due
WHERE c.station = due.station AND c.webhook_id = due.webhook_id
RETURNING c.station, c.webhook_id, c.position, due.through,
          coalesce(abs(extract(epoch FROM now() - c.failing_since)) * 1000000, -1)::bigint,
          due.id, due.currency, due.currency_digits, due.url, due.event_types, due.secret,
          due.previous_secret, due.more
