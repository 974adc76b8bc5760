SELECT id::text AS station_id, currency, timezone, country, cycle::text, name
FROM stations ORDER BY station
