UPDATE relay_cursors c SET position = greatest(c.position, done.position), leased_until = now()
FROM unnest($1, $2, $3) AS done (relay, station, position)
WHERE c.station = done.station AND c.relay = done.relay
