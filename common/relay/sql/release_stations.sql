UPDATE relay_cursors c SET position = greatest(c.position, done.position), leased_until = now()
FROM unnest($2, $3) AS done (station, position)
WHERE c.station = done.station AND c.relay = $1
