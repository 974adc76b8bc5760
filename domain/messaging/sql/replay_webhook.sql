-- Starts afresh the delivery to endpoint $2 of those events from $3 through $4 that it wants.
-- Events beyond its cursor are on their way already.
INSERT INTO webhook_retries (station, webhook_id, event, attempts, due_at)
SELECT $1, $2, e.number, 0, now()
FROM webhooks w, events e,
     (SELECT position FROM webhook_cursors WHERE station = $1 AND webhook_id = $2 FOR UPDATE) c
WHERE w.station = $1 AND w.id = $2
  AND e.station = $1 AND e.number BETWEEN $3 AND $4 AND e.number <= c.position
  AND e.type::text LIKE ANY (webhook_patterns(w.event_types))
ON CONFLICT (station, webhook_id, event) DO UPDATE SET attempts = 0, due_at = now()
