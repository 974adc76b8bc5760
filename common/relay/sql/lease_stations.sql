-- Leases to relay $1 the stations that have waited longest, and gives for each the stretch of its
-- log to publish, at most $2 events.
WITH due AS (
    SELECT c.station, least(s.last_event, c.position + $2) AS through, s.id, s.name, s.currency,
           s.currency_digits, s.country, c.tried_through
    FROM relay_cursors c
    JOIN stations s USING (station)
    WHERE c.relay = $1 AND c.position < s.last_event AND c.leased_until < now()
      AND NOT relay_is_paused(c.relay, s)
    ORDER BY c.leased_until
    LIMIT $3
    FOR UPDATE OF c SKIP LOCKED
)
UPDATE relay_cursors c
SET leased_until = now() + interval '10 seconds', tried_through = greatest(c.tried_through, due.through)
FROM due
WHERE c.station = due.station AND c.relay = $1
RETURNING c.station, c.position, due.through, due.id, due.name, due.currency, due.currency_digits,
          due.country, due.tried_through
