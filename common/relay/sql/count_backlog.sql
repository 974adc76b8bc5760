SELECT coalesce(sum(s.last_event - c.position), 0)::bigint
FROM relay_cursors c JOIN stations s USING (station)
WHERE c.relay = $1 AND c.position < s.last_event AND NOT relay_is_paused(c.relay, s)
